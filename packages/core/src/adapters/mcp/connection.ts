import { isRecord } from "../../json";
import type { Elicitation, ElicitationResult } from "../elicitation";
import type { Call } from "./call";
import { attach, type CallTool, type McpClient, type McpToolInfo } from "./client";
import { explainConnectionError, lostReplyError } from "./errors";
import { listTools } from "./list-tools";
import { CallQueue } from "./queue";
import { Session } from "./transport/session";
import { watchTransport } from "./transport/watch";

/** The longest that a timer can wait. The agent's inactivity limit, which stops for a person, rules instead. */
const NO_TIMEOUT = 2 ** 31 - 1;
/** How long a call whose question was cancelled gets to end by itself, before it is cancelled too. */
const GRACE_MS = 2000;
/** How long a call that we left without its reply is assumed to be running, and so able to ask. */
const ABANDONED_MS = 600_000;
const URL_ELICITATION_REQUIRED = -32042;

const WITHHELD_NOTE =
  "The server asked a question that was not shown to the user, because it may have been meant for someone " +
  "else. The user did not cancel it. Try again later.";

/**
 * A server's question does not say which call it belongs to. So a client runs one call at a time, and a
 * question goes to that call, unless it may come from a call that someone else abandoned.
 */
class Connection {
  readonly #client: McpClient;
  readonly #callTool: CallTool;
  readonly #session: Session;
  readonly #queue = new CallQueue();
  /** For each owner of an abandoned call, the time until which that call may still ask. */
  readonly #abandonedUntil = new Map<string, number>();
  #runningCall: Call | undefined;

  constructor(client: McpClient) {
    this.#client = client;
    this.#callTool = attach(client, (request, withdrawn) => this.#routeQuestion(request, withdrawn));
    // The calls of an ended session cannot ask in the new one.
    this.#session = new Session(client, () => this.#abandonedUntil.clear());
  }

  listTools(): Promise<McpToolInfo[]> {
    return this.#session.send(() => listTools(this.#client));
  }

  /** A server can refuse a call until the person has visited some links. Their yes tries it once more. */
  async call(call: Call): Promise<unknown> {
    try {
      return await this.#enqueue(call);
    } catch (error) {
      const links = requiredLinks(error);
      if (links.length === 0) throw error;
      for (const link of links) {
        const { action } = await call.ask(link);
        if (action === "accept") continue;
        throw new Error("The tool did not run: the user did not confirm the link that it needs.", {
          cause: error,
        });
      }
      return this.#enqueue(call);
    }
  }

  #enqueue(call: Call): Promise<unknown> {
    return this.#queue.run(call.context, () => this.#session.send(() => this.#send(call)));
  }

  async #send(call: Call): Promise<unknown> {
    const { signal, progress } = call.context;
    const { serverName } = call.settings;
    signal.throwIfAborted();

    const request = new AbortController();
    const stopForwarding = forwardCancel(call, request);
    const stopWatching = watchTransport(this.#client.transport, {
      toolName: call.params.name,
      onReplyLost: () => request.abort(lostReplyError(serverName)),
      onFormRefused: (reason) => call.notes.add(reason),
    });
    this.#runningCall = call;
    try {
      return await this.#callTool(call.params, {
        signal: request.signal,
        timeout: NO_TIMEOUT,
        onprogress({ message, progress: done, total }) {
          progress(message ?? (total ? `${done} / ${total}` : String(done)));
        },
      });
    } catch (error) {
      // The SDK reports every abort as a timeout.
      throw request.signal.aborted ? request.signal.reason : explainConnectionError(error, serverName);
    } finally {
      this.#runningCall = undefined;
      stopForwarding();
      stopWatching();
      call.cancelQuestions();
      if (request.signal.aborted) this.#markAbandoned(call);
    }
  }

  async #routeQuestion(request: Elicitation, withdrawn: AbortSignal): Promise<ElicitationResult> {
    const call = this.#runningCall;
    if (!call || call.context.signal.aborted || withdrawn.aborted) return { action: "cancel" };
    if (this.#mayBeForSomeoneElse(call.owner)) {
      call.notes.add(WITHHELD_NOTE);
      return { action: "cancel" };
    }
    return call.ask(request, withdrawn);
  }

  #markAbandoned(call: Call): void {
    // From protocol 2026-07-28 on, questions come inside a call's reply, so an abandoned call has none.
    if (this.#client.getProtocolEra?.() === "modern") return;
    this.#abandonedUntil.set(call.owner, Date.now() + ABANDONED_MS);
  }

  #mayBeForSomeoneElse(owner: string): boolean {
    for (const [other, until] of this.#abandonedUntil) {
      if (until <= Date.now()) this.#abandonedUntil.delete(other);
      else if (other !== owner) return true;
    }
    return false;
  }
}

/** Cancels the request when its run is cancelled. Returns the way to stop. */
function forwardCancel(call: Call, request: AbortController): () => void {
  const { signal } = call.context;
  let graceTimer: ReturnType<typeof setTimeout> | undefined;
  const abortRequest = () => request.abort(signal.reason);
  function onCancel() {
    // A call that ends by itself is not abandoned, so it keeps nobody else's questions back.
    if (call.mayEndOnCancel) graceTimer = setTimeout(abortRequest, GRACE_MS);
    else abortRequest();
    call.cancelQuestions();
  }
  signal.addEventListener("abort", onCancel);
  return () => {
    clearTimeout(graceTimer);
    signal.removeEventListener("abort", onCancel);
  };
}

function requiredLinks(error: unknown): Elicitation[] {
  if (!isRecord(error) || error.code !== URL_ELICITATION_REQUIRED || !isRecord(error.data)) return [];
  const { elicitations } = error.data;
  if (!Array.isArray(elicitations)) return [];
  return elicitations
    .filter(isRecord)
    .map(({ message = "", url }) => ({ mode: "url", message: String(message), url: String(url) }));
}

const CONNECTION = Symbol.for("askback.mcp");

/** Kept on the client, which has room for one handler however many agents use it. */
export function connectionOf(client: McpClient & { [CONNECTION]?: Connection }): Connection {
  client[CONNECTION] ??= new Connection(client);
  return client[CONNECTION];
}
