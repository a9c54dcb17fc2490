import { randomId } from "../id";
import type { ChatKey } from "../protocol/types";
import type { Runtime } from "../run/runtime";
import { readSecretKeys } from "../run/seal";
import type { Tracer } from "../run/tracer";
import { keyText } from "../stores/types";
import { within } from "../timers";
import { DeliveryPace } from "./delivery-pace";
import { guardReporter, logUnseenError, type OnError } from "./reporter";
import { Session } from "./session";
import { Slots } from "./slots";
import { Ticker } from "./ticker";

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
  readonly #slots: Slots;
  readonly #pace = new DeliveryPace();
  readonly runtime: Runtime;
  ticker: Ticker;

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
    this.#slots = new Slots(parts.limits.resumedRuns);
    this.ticker = this.#createTicker();
  }

  /** The caller must `use` it at once, or it never goes. */
  session(key: ChatKey): Session {
    const sessions = this.#sessions;
    const name = keyText(key);
    let session = sessions.get(name);
    if (!session) {
      session = new Session(this.runtime, key, this.#slots, this.#pace, () => sessions.delete(name));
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

  /** Hands every chat over. A later use starts afresh, as another process would. */
  async close(): Promise<void> {
    const sessions = [...this.#sessions.values()];
    this.#sessions = new Map();
    this.ticker.stop();
    this.ticker = this.#createTicker();
    const handedOver = Promise.all(sessions.map((session) => session.handOver()));
    const closed = within(this.runtime.limits.closeMs, handedOver).then(() => {
      for (const session of sessions) session.dispose();
    });
    // A second call must also wait for the sessions that the first is still closing.
    this.#closing = this.#closing.then(() => closed);
    await this.#closing;
  }

  #createTicker(): Ticker {
    return new Ticker(this.runtime, this.#slots, (key, task) => this.with(key, task));
  }
}
