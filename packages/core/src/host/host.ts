import { randomId } from "../id";
import { fromStore } from "../log/chat-log";
import type { ChatKey } from "../protocol/types";
import type { Runtime } from "../run/runtime";
import { readSecretKeys } from "../run/seal";
import type { Tracer } from "../run/tracer";
import { keyText } from "../stores/types";
import { within } from "../timers";
import { guardReporter, logUnseenError, type OnError } from "./reporter";
import { Session } from "./session";

const TICK_BATCH = 100;

/** What `createChat` and `createAgentServer` both take. */
export interface SharedOptions {
  /** Encrypts what people type into password fields. To change it, pass a list with the newest first. */
  secretKey?: string | readonly string[];
  /** Hears once of each failed run, thrown tool or rule, failed delivery and fault of the store. */
  onError?: OnError;
  /** An OpenTelemetry tracer. Spans follow the GenAI conventions, and hold no content. */
  tracer?: Tracer;
}

type HostOptions = SharedOptions & Omit<Runtime, "hostId" | "now" | "report" | "secretKeys">;

/** The sessions of one process, at most one for a chat. */
export class Host {
  #sessions = new Map<string, Session>();

  #closing = Promise.resolve();
  readonly runtime: Runtime;

  /** The chats that failed on the last tick, so that one which stays due is reported once. */
  #failing = new Set<string>();

  constructor({ secretKey, onError = logUnseenError, ...parts }: HostOptions) {
    let hostId: string | undefined;
    this.runtime = {
      ...parts,
      // Made on first use: a chat may be created in a React render, where Next.js refuses random numbers.
      get hostId() {
        return (hostId ??= randomId(8));
      },
      now: () => Date.now(),
      report: guardReporter(onError),
      secretKeys: readSecretKeys(secretKey),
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
    const failing = new Set<string>();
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
            working.push(session.untilIdle());
          }).catch((error: unknown) => {
            failing.add(keyText(key));
            if (!this.#failing.has(keyText(key))) this.runtime.report(error, { source: "store", ...key });
          });
        }),
      );
      if (due.length < limit) break;
      stuck = due.length - fresh.length;
    }
    this.#failing = failing;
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
