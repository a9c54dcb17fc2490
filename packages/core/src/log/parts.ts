import { emptyState, reduce } from "../protocol/reducer";
import type { Item } from "../protocol/types";
import type { Question } from "../question/types";
import { nextTurn } from "../timers";
import { FIRST_START, lookUp, type Part, type Start } from "./archive";
import { Ledger, type QuestionRecord } from "./ledger";
import { checkWasErased, PAGE, readAt, readPage, type StoredChat } from "./pages";
import { partCacheOf, type FoldedPart } from "./part-cache";
import { isPublic } from "./records";

/** After reading this many characters, a reader lets other work in. */
const SIZE_PER_TURN = 64_000;

/** A closed question that has gone to the archive. */
export async function readQuestion(chat: StoredChat, id: string): Promise<QuestionRecord | undefined> {
  const { entry: positions } = await lookUp(chat, "question", id);
  return positions && Ledger.from(FIRST_START, await readAt(chat, positions)).questions.get(id);
}

/** One part of the archive, folded on its own. */
export interface ReadPart {
  part: Part;
  ledger: Ledger;
  /** The items that were added in this part, and that the chat still has. */
  items: Item[];
}

/** A chat's archive as of one moment, which stays so while the chat goes on. */
export class ArchiveReader {
  readonly start: Start;
  /** What has become of the business that was unfinished at the start of the active part. */
  readonly #questions = new Map<string, Question>();
  readonly #queuedIds = new Set<string>();
  /** How much has been read since other work last had a turn. */
  #sizeSinceTurn = 0;

  constructor(
    readonly chat: StoredChat,
    { start, questions, positions }: Ledger,
  ) {
    this.start = start;
    for (const [id, { question, openedSeq }] of questions) {
      if (openedSeq <= start.after) this.#questions.set(id, question);
    }
    for (const id of positions.messages.keys()) {
      if ((positions.items.get(id) ?? Infinity) <= start.after) this.#queuedIds.add(id);
    }
  }

  /** From the part that starts after this position back to the first. */
  async *newestFirst(after = this.start.previous): AsyncGenerator<ReadPart> {
    while (after !== undefined) {
      const read = await this.read(after, { keep: true });
      if (!read) return;
      yield read;
      after = read.part.previous;
    }
  }

  /** From the part that starts after this position up to the active one. */
  async *oldestFirst(after = 0): AsyncGenerator<ReadPart> {
    while (after < this.start.after) {
      const read = await this.read(after);
      if (!read) return;
      yield read;
      after = read.part.until;
    }
  }

  /**
   * `undefined` when the chat has been erased meanwhile. `keep` adds the part to the cache. A pass over a whole chat
   * does not, since it would push out the parts that replies need.
   */
  async read(after: number, { keep = false } = {}): Promise<ReadPart | undefined> {
    const { entry: part } = await lookUp(this.chat, "part", after);
    // A part that ends beyond this archive belongs to a fresh start after an erase.
    if (!part || part.until > this.start.after) {
      await checkWasErased(this.chat, this.start.after);
      return undefined;
    }
    if (this.#sizeSinceTurn > SIZE_PER_TURN) {
      this.#sizeSinceTurn = 0;
      await nextTurn();
    }
    const cache = partCacheOf(this.chat.store);
    const folded = cache.get(part.id) ?? (await this.#fold(part));
    if (!folded) return undefined;
    if (keep && isSameForAllReaders(folded)) cache.add(part.id, folded);
    this.#sizeSinceTurn += folded.ledger.size;
    return { part, ledger: folded.ledger, items: this.#itemsOf(folded) };
  }

  async #fold(part: Part): Promise<FoldedPart | undefined> {
    const ledger = Ledger.from(FIRST_START, await readAt(this.chat, part.open));
    const events = await this.#readEvents(part);
    if (!events) return undefined;
    for (const event of events) ledger.apply(event);
    const folded = { ledger, items: reduce(emptyState(""), events.filter(isPublic)).items };

    // A question that was still pending at the end of this part may have changed in any later one.
    for (const [id, record] of ledger.questions) {
      if (record.question.status !== "pending") continue;
      const latest = this.#questions.get(id) ?? (await readQuestion(this.chat, id))?.question;
      if (latest) record.question = latest;
    }
    return folded;
  }

  async #readEvents(part: Part) {
    const events = [];
    for (let { after } = part; after < part.until;) {
      if (events.length) await nextTurn();
      const wanted = Math.min(part.count - events.length, PAGE.events);
      const page = await readPage(this.chat, after, { ...PAGE, events: wanted });
      if (!page.events.length || page.until > part.until) {
        await checkWasErased(this.chat, part.until);
        return undefined;
      }
      events.push(...page.events);
      after = page.until;
    }
    return events;
  }

  #itemsOf({ items, ledger: { questions } }: FoldedPart): Item[] {
    return items.flatMap((item): Item[] => {
      // A message that has left the queue was dropped, or has moved to where its run begins.
      if (item.type === "message" && item.state === "queued" && !this.#queuedIds.has(item.id)) return [];
      if (item.type !== "question") return [item];
      return [{ ...item, question: questions.get(item.id)?.question ?? item.question }];
    });
  }
}

/** A question that closed only in a later part is shown as each reader's own moment has it. */
function isSameForAllReaders({ ledger }: FoldedPart): boolean {
  return [...ledger.questions.values()].every(({ closedSeq }) => closedSeq !== undefined);
}
