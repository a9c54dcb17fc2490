import { report } from "../errors";
import { fromStore } from "../log/chat-log";
import type { ChatKey } from "../protocol/types";
import type { Runtime } from "../run/runtime";
import { keyText } from "../stores/types";
import { within } from "../timers";
import { Session } from "./session";

const TICK_BATCH = 100;

/** The sessions of one process, at most one for a chat. */
export class Host {
  #sessions = new Map<string, Session>();

  #closing = Promise.resolve();

  constructor(readonly runtime: Runtime) {}

  /** The caller must `use` it at once, or it never goes. */
  session(key: ChatKey): Session {
    const sessions = this.#sessions;
    const name = keyText(key);
    let session = sessions.get(name);
    if (!session) sessions.set(name, (session = new Session(this.runtime, key, () => sessions.delete(name))));
    return session;
  }

  async with<T>(key: ChatKey, task: (session: Session) => Promise<T>): Promise<T> {
    const session = this.session(key);
    const release = session.use();
    try {
      return await task(session);
    } finally {
      release();
    }
  }

  /** Takes up all that is due. Gives a promise for each chat, that resolves when its work rests. */
  async serveDue(): Promise<Promise<void>[]> {
    const sessions = this.#sessions;
    const served = new Set<string>();
    const resting: Promise<void>[] = [];
    // Each chat is served once a tick, so one that stays due cannot keep the others waiting.
    for (let stuck = 0; sessions === this.#sessions;) {
      const limit = TICK_BATCH + stuck;
      const due = await fromStore(() => this.runtime.store.due(Date.now(), limit));
      const fresh = due.filter((key) => !served.has(keyText(key)));
      if (sessions !== this.#sessions) break;
      await Promise.all(
        fresh.map((key) => {
          served.add(keyText(key));
          return this.with(key, async (session) => {
            await session.sync();
            resting.push(session.rested());
          }).catch(report);
        }),
      );
      if (due.length < limit) break;
      stuck = due.length - fresh.length;
    }
    return resting;
  }

  /** Hands every chat over. A later use starts afresh, as another process would. */
  async close(): Promise<void> {
    const sessions = [...this.#sessions.values()];
    this.#sessions = new Map();
    const handedOver = Promise.all(sessions.map((session) => session.handOver()));
    const closed = within(this.runtime.limits.closeMs, handedOver).then(() => {
      for (const session of sessions) session.dispose();
    });
    await (this.#closing = this.#closing.then(() => closed));
  }
}
