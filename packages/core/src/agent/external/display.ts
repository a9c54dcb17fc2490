import { messageOf } from "../../errors";
import type { Json } from "../../json";
import { keyedPath } from "../../log/paths";
import type { ExternalOutcome } from "../../log/shapes";
import type { ShownCall, Steps } from "../../run/steps";
import { toToolOutput } from "../output/result";
import type { ExternalAnswer, ExternalCall } from "./types";

/** What the chat shows of one turn: its messages and its calls, in the order in which they came. */
export class TurnDisplay {
  /** The last message that was not blank. */
  lastText = "";
  readonly #calls = new Map<string, ShownCall & { path: string }>();
  readonly #reportedIds = new Set<string>();
  #message: { text: string; stream: ReturnType<Steps["streamText"]> } | undefined;
  #messageCount = 0;
  #isClosed = false;

  constructor(
    private readonly steps: Steps,
    private readonly path: string,
    /** The calls that the turn before left waiting. They keep their items. */
    private readonly waiting: ExternalOutcome["openCalls"],
    /** How often `keepMessages` was called in the turn's earlier attempts. */
    private saveCount: number,
  ) {
    for (const [id, callPath] of waiting) this.#calls.set(id, { path: callPath, status: "running" });
  }

  /**
   * After a yes, marks the waiting calls as at work, since each may now happen whether or not it is reported again.
   * An interrupt need not have its call's id, so only a call that is known to be refused is left out.
   */
  resume(answers: ExternalAnswer[]): void {
    if (!answers.some(({ approved }) => approved)) return;
    const refusedIds = answers.filter(({ approved }) => !approved).map(({ id }) => id);
    for (const [id, path] of this.waiting) {
      if (!refusedIds.includes(id)) this.steps.showCall(path, { status: "running", waiting: false });
    }
  }

  /** The turn will not say again what it has said so far. Gives the new `saveCount`. */
  keepMessages(): number {
    return ++this.saveCount;
  }

  clearUnsavedMessages(): Promise<void> {
    return this.steps.clearMessages(this.#messagesPath);
  }

  get #messagesPath(): string {
    return this.saveCount === 0 ? this.path : `${this.path}/saved${this.saveCount}`;
  }

  get hasText(): boolean {
    return this.#messageCount > 0;
  }

  /** The message under way has passed `limits.replyLength`, so the chat takes no more of it. */
  get isMessageFull(): boolean {
    return (this.#message?.text.length ?? 0) > this.steps.limits.replyLength;
  }

  text(delta: string): void {
    if (!delta || this.#isClosed) return;
    this.#message ??= {
      text: "",
      stream: this.steps.streamText(`${this.#messagesPath}/text${this.#messageCount++}`),
    };
    if (!this.isMessageFull) this.#message.text += delta;
    this.#message.stream.add(delta);
  }

  tool({ id, name, title, input, status = "running", output }: ExternalCall): void {
    if (typeof id !== "string") throw new TypeError("tool() needs the call's id, as a string.");
    if (this.#isClosed) return;
    const known = this.#calls.get(id);
    // A result for a call that an earlier run showed has no item here, and nothing to name a new one by.
    if (!known && name === undefined) return;
    if (!known) this.#endMessage();
    const path = known?.path ?? keyedPath(`${this.path}/calls`, id);
    const change: ShownCall = {
      name,
      title,
      input: toShown(input),
      status,
      ...this.#resultOf(id, status, output),
    };
    if (this.waiting.some(([waitingId]) => waitingId === id)) change.waiting = false;
    this.#calls.set(id, { path, status, name: name ?? known?.name, input: change.input ?? known?.input });
    this.steps.showCall(path, change);
  }

  /** `once` runs this call, and so reports its throw. */
  leaveUnreported(id: string): void {
    this.#reportedIds.add(id);
  }

  /** What is known of a call, for the question whether to run it again. */
  call(id: string): ShownCall | undefined {
    return this.#calls.get(id);
  }

  /** Takes nothing more. Gives the calls that have not ended. */
  close(): ExternalOutcome["openCalls"] {
    this.#endMessage();
    this.#isClosed = true;
    return [...this.#calls]
      .filter(([, { status }]) => status === "running")
      .map(([id, { path }]) => [id, path]);
  }

  /** Frameworks give a failure as the error or as its message. Either may name what a browser must not learn. */
  #resultOf(id: string, status: ShownCall["status"], output: unknown): ShownCall {
    if (output === undefined) return {};
    if (status === "skipped") return { error: reasonIn(output) };
    if (status !== "failed") return { output: toShown(output) };
    const error = output instanceof Error ? output : new Error(reasonIn(output));
    if (!this.#reportedIds.has(id)) this.steps.report(error, "tool");
    this.#reportedIds.add(id);
    return { error: this.steps.publicMessage(error) };
  }

  #endMessage(): void {
    if (this.#message?.text.trim()) this.lastText = this.#message.text;
    this.#message?.stream.finish();
    this.#message = undefined;
  }
}

function reasonIn(output: unknown): string {
  if (typeof output === "string" || output instanceof Error) return messageOf(output);
  return JSON.stringify(toShown(output));
}

/** This is only for show, so what cannot be stored must not fail the turn. */
function toShown(value: unknown): Json | undefined {
  try {
    return toToolOutput(value);
  } catch (error) {
    return messageOf(error);
  }
}
