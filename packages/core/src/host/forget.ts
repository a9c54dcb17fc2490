import { AskbackError } from "../errors";
import { randomId } from "../id";
import { refKey } from "../log/outbox";
import { fromStore } from "../log/pages";
import { isOutboxChat, OUTBOX_CHAT } from "../log/reserved";
import type { Transaction } from "../log/transaction";
import { switchAgent } from "../log/verbs";
import type { ChatKey } from "../protocol/types";
import { isDamagedLog } from "../stores/errors";
import type { Cursor } from "../stores/types";
import { within } from "../timers";
import { eraseUnreadable } from "./erase-unreadable";
import type { Host } from "./host";
import type { Session } from "./session";

/** How many chats are in memory at once. */
const BATCH = 25;
/** How long channels get to hear of a close under the chat's own ids. */
const FIRST_ATTEMPT_MS = 2000;

/** Runs a task on a chat's session. It rejects once the server is closed. */
type WithChat = <T>(key: ChatKey, task: (session: Session) => Promise<T>) => Promise<T>;

/** A record that parses but makes no sense fails in the reducer, with an error that is not ours. */
export const isUnreadable = (error: unknown) => isDamagedLog(error) || !(error instanceof AskbackError);

function isInUse({ state, ledger, work }: Transaction): boolean {
  const hasLease = Object.keys(work.leases).length > 0;
  return state.pending.length > 0 || !!state.activeRun || ledger.queue.length > 0 || hasLease;
}

/** Unlike a user's own erase, it names no agent to go on with: only `authorize` knows which is their first. */
function forget(tx: Transaction): void {
  // This cancels everything, background approvals too, so that channels hear of it.
  switchAgent(tx, tx.ledger.agent);
  tx.erase = true;
  tx.emit({ type: "erased" });
  // A lease would keep the chat's ids in the store until it lapsed.
  tx.work.leases = {};
}

/** Erases many chats, and leaves only their tombstones. Each method gives the number that held anything. */
export class Eraser {
  constructor(
    private readonly host: Host,
    private readonly withChat: WithChat,
  ) {}

  async purge(before: number): Promise<number> {
    const { store, report } = this.host.runtime;
    const purgeOne = async (key: ChatKey, seq: number) => {
      try {
        // Decided in the append, so a chat that was used after it was listed stays.
        return await this.#erase(key, (tx) => tx.head.seq === seq && !isInUse(tx));
      } catch (error) {
        if (!isUnreadable(error)) throw error;
        // Nothing says whether a question waits in it.
        report(error, { source: "store", ...key });
        return false;
      }
    };

    let count = 0;
    let after: Cursor | undefined;
    do {
      const unused = await fromStore(() => store.unusedChats(before, BATCH, after));
      const chats = unused.filter(({ key }) => !isOutboxChat(key));
      count += await countTrue(chats.map(({ key, seq }) => purgeOne(key, seq)));
      after = unused.at(-1)?.cursor;
    } while (after);
    await fromStore(() => store.scrub());
    return count;
  }

  async eraseUser(userId: string): Promise<number> {
    const { store } = this.host.runtime;
    const erased = new Set<string>();
    let count = 0;
    // An erased chat leaves the list. One that is back has been started afresh since, and stays.
    let startedAfresh = 0;
    for (;;) {
      const limit = BATCH + startedAfresh;
      const listed = await fromStore(() => store.chatIds(userId, limit));
      const remaining = listed.filter((chatId) => !erased.has(chatId));
      for (const chatId of remaining) erased.add(chatId);
      count += await countTrue(remaining.map((chatId) => this.#eraseEvenIfDamaged({ userId, chatId })));
      if (listed.length < limit) break;
      startedAfresh = listed.length - remaining.length;
    }
    // After the chats, since until then an answer in one of them could add a grant.
    for (const { id } of await fromStore(() => store.grants(userId))) {
      await fromStore(() => store.revokeGrant(userId, id));
    }
    await fromStore(() => store.scrub());
    return count;
  }

  async #eraseEvenIfDamaged(key: ChatKey): Promise<boolean> {
    try {
      return await this.#erase(key, () => true);
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      await eraseUnreadable(this.host.runtime.store, key, "");
      await this.#erase(key, () => true);
      return true;
    }
  }

  /** `false` when it was left alone, or had been erased before. */
  #erase(key: ChatKey, isWanted: (tx: Transaction) => boolean): Promise<boolean> {
    return this.withChat(key, async (session) => {
      const outcome = await session.act((tx) => {
        if (!isWanted(tx)) return "kept";
        const wasEmpty = tx.isEmpty;
        forget(tx);
        return wasEmpty ? "wasEmpty" : "erased";
      });
      if (outcome !== "kept") await this.#moveDeliveries(session);
      return outcome === "erased";
    });
  }

  /**
   * A channel may be down for days, and the chat's ids must not wait for it. So what it has yet to hear goes to a
   * chat that belongs to nobody. The copy comes first: a crash in between repeats a delivery, and loses none.
   */
  async #moveDeliveries(session: Session): Promise<void> {
    if (!session.log.work.outbox.length) return;
    await within(FIRST_ATTEMPT_MS, session.untilIdle());
    const { outbox, refs } = session.log.work;
    // Only a delivery from before the erase carries its question. Any other is from a fresh start.
    const left = outbox.filter(({ question }) => "kind" in question);
    if (!left.length) return;
    const moved = new Set(left.map(refKey));

    await this.withChat({ userId: "", chatId: OUTBOX_CHAT + randomId() }, (outboxChat) =>
      outboxChat.act(({ work }) => {
        work.outbox = structuredClone(left);
        work.refs = Object.fromEntries(Object.entries(refs).filter(([name]) => moved.has(name)));
      }),
    );
    await session.act(({ work }) => {
      work.outbox = work.outbox.filter((delivery) => !moved.has(refKey(delivery)));
      for (const name of moved) delete work.refs[name];
    });
  }
}

/** Waits for them all before it rejects, so that no erase is still under way when the caller hears. */
async function countTrue(tasks: Promise<boolean>[]): Promise<number> {
  await Promise.allSettled(tasks);
  return (await Promise.all(tasks)).filter(Boolean).length;
}
