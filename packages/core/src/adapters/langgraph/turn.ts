import { AIMessage } from "@langchain/core/messages";
import { Command, isInvalidResume, type StateSnapshot } from "@langchain/langgraph";
import type { ExternalAnswer, ExternalTurn, ExternalTurnResult } from "../../agent/external/types";
import { AskbackError } from "../../errors";
import type { RunInfo } from "../../protocol/agent";
import { interruptsIn, toInterrupts, type Origin } from "./interrupts";
import { Reporter, type Chunk } from "./report";
import { toResume } from "./resume";
import { messagesIn, messagesToAdd, resultOf, whyNotRun } from "./thread";
import type { Graph, GraphOptions } from "./types";

/** All that askback stores. The conversation is the checkpointer's. */
export interface Progress {
  /** Where the thread was when the last turn ended, or when this one began. */
  checkpointId?: string;
  /** The turn that has begun and not ended, and the message that it began with. */
  begun?: { turnId: string; message?: string };
  /** That turn stopped at a breakpoint, which a retry would pass though nobody was asked. */
  isAtBreakpoint?: boolean;
}

const checkpointOf = (thread: StateSnapshot): string | undefined => thread.config.configurable?.checkpoint_id;

/** Runs the graph until it is done or interrupted. */
export class GraphTurn {
  readonly #run: RunInfo;
  readonly #config: object;
  readonly #reporter: Reporter;
  #progress: Progress;
  #isDeliveringYes = false;
  /** The interrupts that the graph raised when it ran last. A checkpoint also lists some that were answered. */
  #raised = new Set<string | undefined>();

  constructor(
    private readonly graph: Graph,
    private readonly options: GraphOptions,
    private readonly turn: ExternalTurn<Progress, Origin>,
  ) {
    const { chatId, userId, context, page, request } = turn;
    this.#run = { chatId, userId, context, page, request };
    const config = options.config?.(this.#run);
    this.#config = { ...config, configurable: { ...config?.configurable, thread_id: turn.threadId } };
    this.#reporter = new Reporter(turn);
    this.#progress = turn.state ?? {};
  }

  async take(): Promise<ExternalTurnResult<Progress, Origin>> {
    const { answers, turnId, threadId } = this.turn;
    const thread = await this.#read();
    // LangGraph would start an empty thread, and call the model without the conversation.
    if (this.#progress.checkpointId && !checkpointOf(thread)) {
      throw new AskbackError(
        "thread_lost",
        `The graph's checkpointer no longer has this chat (thread ${threadId}), so it cannot go on. ` +
          "Start a new chat, and use a checkpointer that outlives the process.",
      );
    }

    const resume = toResume(answers);
    const message = this.turn.message ?? (resume ? undefined : this.#typedInstead());
    const { begun } = this.#progress;
    const isRetry = begun?.turnId === turnId && (message === undefined || message === begun.message);
    if (isRetry && this.#progress.isAtBreakpoint) throw breakpointError();
    if (!isRetry) {
      this.#progress = { checkpointId: checkpointOf(thread), begun: { turnId, message } };
      await this.turn.save(this.#progress);
    }

    if (message !== undefined) {
      this.#showAsSkipped(answers);
      await this.#send(message, thread);
    } else if (resume) {
      this.#showAsSkipped(answers.filter(({ approved }) => !approved));
      await this.#resume(resume, thread, isRetry);
    } else {
      this.#showAsSkipped(answers);
      return { stop: true };
    }
    return this.#result(await this.#read());
  }

  #typedInstead(): string | undefined {
    const questions = this.turn.answers.flatMap((answer) => answer.questions);
    return questions.find(({ status }) => status === "superseded")?.feedback;
  }

  async #send(message: string, thread: StateSnapshot): Promise<void> {
    const wasTakenBefore = checkpointOf(thread) !== this.#progress.checkpointId;
    if (wasTakenBefore) return this.#stream(null);
    const messages = messagesToAdd(thread, message, this.turn.answers);
    return this.#stream({ messages, ...this.options.input?.(message, this.#run) });
  }

  /** A resume that is sent twice answers the node's next interrupt. So only what is still asked gets one. */
  async #resume(resume: Map<string, unknown>, thread: StateSnapshot, isRetry: boolean): Promise<void> {
    this.#isDeliveringYes = this.turn.answers.some(({ approved }) => approved);
    // The checkpoint cannot tell which answers an earlier attempt used up. Running with none shows it.
    if (isRetry) await this.#stream(null);
    else this.#raised = new Set(interruptsIn(thread).map(({ id }) => id));

    const due = [...resume].filter(([id]) => this.#raised.has(id));
    if (!due.length) return isRetry ? undefined : this.#stream(null);
    try {
      await this.#stream(new Command({ resume: Object.fromEntries(due) }));
    } catch (error) {
      if (!isInvalidResume(error)) throw error;
      // The answer broke a rule that only the graph knows, such as zod's `refine`. The graph asks again.
      this.turn.text(`That answer was not accepted. ${reasonOf(error)}`);
      await this.#stream(null);
    }
  }

  async #stream(input: unknown): Promise<void> {
    const streamMode = ["messages", "tools", "tasks"];
    const { signal } = this.turn;
    const config = { ...this.#config, streamMode, subgraphs: true, durability: "sync", signal };
    this.#raised = new Set();
    // When a node fails, LangGraph drops the chunks that are still unread. So each is read at once, and waits here.
    let backlog = Promise.resolve();
    try {
      const chunks = (await this.graph.stream(input as never, config as never)) as AsyncIterable<Chunk>;
      for await (const chunk of chunks) {
        this.#reporter.peek(chunk);
        backlog = backlog.then(() => this.#onChunk(chunk));
        // A fault is thrown below, when the graph has ended.
        backlog.catch(() => {});
      }
    } finally {
      await backlog;
      await this.#noteDelivery();
    }
  }

  async #onChunk(chunk: Chunk): Promise<void> {
    this.#reporter.report(chunk);
    if (chunk[1] !== "tasks") return;
    for (const { id } of chunk[2].interrupts ?? []) this.#raised.add(id);
    await this.#noteDelivery();
  }

  /** Once the checkpointer has a result for each answered call, a retry repeats none, and need not be asked about. */
  async #noteDelivery(): Promise<void> {
    if (!this.#isDeliveringYes) return;
    const { answers } = this.turn;
    const messages = messagesIn((await this.#read()).values);
    for (const { id, approved } of answers) {
      // There was no event for a call that ended in an earlier attempt, or whose arguments were refused.
      const result = approved && resultOf(messages, id);
      if (result) this.#reporter.result(id, result);
    }
    if (!answers.every(({ id }) => resultOf(messages, id))) return;
    this.#isDeliveringYes = false;
    await this.turn.save(this.#progress, { delivered: true });
  }

  #showAsSkipped(answers: ExternalAnswer<Origin>[]): void {
    for (const answer of answers)
      this.turn.tool({ id: answer.id, status: "skipped", output: whyNotRun(answer) });
  }

  async #result(thread: StateSnapshot): Promise<ExternalTurnResult<Progress, Origin>> {
    const open = interruptsIn(thread).filter(({ id }) => this.#raised.has(id));
    if (thread.next.length && !open.length) {
      await this.turn.save({ ...this.#progress, isAtBreakpoint: true });
      throw breakpointError();
    }
    const interrupts = open.flatMap((interrupt) => toInterrupts(interrupt, thread));
    for (const { id, question, data } of interrupts) {
      const isApproval = typeof question === "object" && question.kind === "approval";
      // Only under its own id does a call's item get its result.
      const hasCallId = data && !id.startsWith(data.interruptId);
      if (isApproval && hasCallId) this.turn.tool({ id, name: question.tool, input: question.input });
    }
    const last = messagesIn(thread.values).at(-1);
    const text = !open.length && AIMessage.isInstance(last) ? last.text : undefined;
    return { state: { checkpointId: checkpointOf(thread) }, text, usage: this.#reporter.usage, interrupts };
  }

  async #read(): Promise<StateSnapshot> {
    return (await this.graph.getState(this.#config as never)) as StateSnapshot;
  }
}

/** The messages of a zod error, which middleware may have wrapped. */
function reasonOf(error: unknown): string {
  const { issues, cause } = error as { issues?: { path: string[]; message: string }[]; cause?: unknown };
  if (!issues) return cause ? reasonOf(cause) : "";
  return issues.map(({ path, message }) => [...path.slice(-1), message].join(": ")).join("; ");
}

const breakpointError = () =>
  new AskbackError(
    "bad_interrupt",
    "A subgraph stopped with no question. Call interrupt() in place of interruptBefore or interruptAfter.",
  );
