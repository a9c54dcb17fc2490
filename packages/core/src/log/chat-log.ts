import type { Positioned, PublicEvent } from "../protocol/events";
import { emptyState, reduce } from "../protocol/reducer";
import type { ChatKey, ChatState } from "../protocol/types";
import { EMPTY_HEAD, type Head, type StoreDriver } from "../stores/types";
import { nextTurn } from "../timers";
import { Ledger } from "./ledger";
import { load, tryToArchive, withoutArchivedItems } from "./load";
import { readWork } from "./outbox-pages";
import { fromStore, readPage } from "./pages";
import { ArchiveReader } from "./parts";
import { questionsNamedIn, recallQuestions } from "./recall";
import { isPublic, parseWork, type LogEvent } from "./records";
import { Transaction } from "./transaction";
import { toWrite } from "./write";

export type ChangeListener = (events: Positioned<PublicEvent>[]) => void;

/** This process's copy of the active part of one chat's log. Its caller makes one call at a time. */
export class ChatLog {
  head: Head = EMPTY_HEAD;
  work = parseWork("");
  /** Its items are those of the active part, and the earlier ones whose business is unfinished. */
  state: ChatState;
  /** The first read replaces it. From then on it changes in place. */
  ledger = new Ledger();
  /** Never read, or a write failed in a way that leaves open whether it was stored. */
  stale = true;
  #isLoaded = false;

  constructor(
    readonly store: StoreDriver,
    readonly key: ChatKey,
    private readonly firstAgent: string,
    private readonly onChange: ChangeListener,
  ) {
    this.state = emptyState(key.chatId, firstAgent);
  }

  begin(now: number): Transaction {
    return new Transaction(this.key, this.head, this.state, this.ledger, this.work, now);
  }

  /** The archive as it is now. */
  archive(): ArchiveReader {
    return new ArchiveReader(this, this.ledger);
  }

  async read(): Promise<void> {
    await (this.#isLoaded ? this.#readNews() : this.#load());
  }

  /** Keeps the copy of a chat that stays open from growing. A read comes before it. */
  async archiveIfDue(): Promise<void> {
    if (!this.ledger.hasPassedCut) return;
    const start = await tryToArchive(this, this.firstAgent);
    await this.#readNews();
    // After a lost write, the next call tries again. An erase that came in between has left nothing to archive.
    if (!start || !this.ledger.hasPassedCut) return;
    this.ledger.moveStart(start, questionsNamedIn(this.work));
    this.state = withoutArchivedItems(this.state, this.ledger);
  }

  /** `false` when another writer came first; the copy is then up to date, to decide again. */
  async append(tx: Transaction): Promise<boolean> {
    const write = toWrite(tx);
    this.stale = true;
    if (!(await fromStore(() => this.store.write(this.key, write)))) {
      await this.read();
      return false;
    }
    this.stale = false;
    this.work = tx.work;
    this.#advance(write.head, tx.events, tx.state);
    return true;
  }

  async #load(): Promise<void> {
    const { head, state, ledger } = await load(this, this.firstAgent);
    const work = await readWork(this, head);
    await recallQuestions(this, ledger, questionsNamedIn(work));
    this.ledger = ledger;
    this.work = work;
    this.#isLoaded = true;
    this.stale = false;
    this.#advance(head, [], state);
  }

  async #readNews(): Promise<void> {
    let page = await readPage(this, this.head.seq);
    if (page.head.rev < this.head.rev) {
      // The store was cleared or restored under us, so this copy is of a log that no longer exists.
      const erased = [{ type: "erased", seq: 0 } as const];
      this.work = parseWork("");
      this.#advance(EMPTY_HEAD, erased, reduce(this.state, erased));
      return this.#readNews();
    }
    // All the pages at once, so that no subscriber sees half of an append.
    const events = page.events;
    while (!page.isLast) {
      await nextTurn();
      page = await readPage(this, page.until);
      events.push(...page.events);
    }
    const { head } = page;
    const hasNews = head.rev !== this.head.rev;
    if (hasNews) {
      const work = await readWork(this, head);
      await recallQuestions(this, this.ledger, questionsNamedIn(work));
      this.work = work;
    }
    this.stale = false;
    if (hasNews) this.#advance(head, events, reduce(this.state, events.filter(isPublic)));
  }

  #advance(head: Head, events: Positioned<LogEvent>[], state: ChatState): void {
    this.head = head;
    this.state = state;
    for (const event of events) this.ledger.apply(event);
    this.onChange(events.filter(isPublic));
  }
}
