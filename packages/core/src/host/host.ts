import { messageOf, report, type ErrorContext } from "../errors";
import { randomId } from "../id";
import { fromStore } from "../log/chat-log";
import type { ChatKey } from "../protocol/types";
import type { Runtime } from "../run/runtime";
import { keyText } from "../stores/types";
import { within } from "../timers";
import { Session } from "./session";

const TICK_BATCH = 100;

type Defaulted = "hostId" | "now" | "report" | "secretKeys";
type HostOptions = Omit<Runtime, Defaulted> & Partial<Pick<Runtime, Defaulted>>;

/** A failed run and a tool's throw show in the chat, so only the rest needs the console. */
function logUnseenErrors(error: unknown, { source }: ErrorContext): void {
  if (source === "delivery") report(messageOf(error));
  else if (source !== "run" && source !== "tool") report(error);
}

/** The sessions of one process, at most one for a chat. */
export class Host {
  #sessions = new Map<string, Session>();

  #closing = Promise.resolve();
  readonly runtime: Runtime;

  constructor(options: HostOptions) {
    this.runtime = {
      hostId: randomId(8),
      now: () => Date.now(),
      report: logUnseenErrors,
      secretKeys: [],
      ...options,
    };
  }

  /** The caller must `use` it at once, or it never goes. */
  session(key: ChatKey): Session {
    const sessions = this.#sessions;
    const name = keyText(key);
    let session = sessions.get(name);
    if (!session) {
      session = new Session(this.runtime, key, () => sessions.delete(name));
      sessions.set(name, session);
    }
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

  /** Takes up all that is due. Gives a promise for each chat, that resolves when its run has ended or is suspended. */
  async serveDue(): Promise<Promise<void>[]> {
    const sessions = this.#sessions;
    const served = new Set<string>();
    const working: Promise<void>[] = [];
    // Each chat is served once a tick, so one that stays due cannot keep the others waiting.
    for (let stuck = 0; sessions === this.#sessions;) {
      const limit = TICK_BATCH + stuck;
      const due = await fromStore(() => this.runtime.store.due(this.runtime.now(), limit));
      const fresh = due.filter((key) => !served.has(keyText(key)));
      if (sessions !== this.#sessions) break;
      await Promise.all(
        fresh.map((key) => {
          served.add(keyText(key));
          return this.with(key, async (session) => {
            await session.sync();
            working.push(session.rested());
          }).catch((error: unknown) => this.runtime.report(error, { source: "store", ...key }));
        }),
      );
      if (due.length < limit) break;
      stuck = due.length - fresh.length;
    }
    return working;
  }

  /** Hands every chat over. A later use starts afresh, as another process would. */
  async close(): Promise<void> {
    const sessions = [...this.#sessions.values()];
    this.#sessions = new Map();
    const handedOver = Promise.all(sessions.map((session) => session.handOver()));
    const closed = within(this.runtime.limits.closeMs, handedOver).then(() => {
      for (const session of sessions) session.dispose();
    });
    // A second call must also wait for the sessions that the first is still closing.
    this.#closing = this.#closing.then(() => closed);
    await this.#closing;
  }
}
