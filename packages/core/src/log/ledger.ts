import type { Positioned } from "../protocol/events";
import type { RunResult, Usage } from "../protocol/types";
import { transition, type QuestionChange } from "../question/state";
import type { Question } from "../question/types";
import type { LogEvent, QuestionOrigin, RunRequest, StepChange } from "./records";

export interface Step extends StepChange {
  firstSeq: number;
  outcomeSeq?: number;
}

export interface BudgetRecord {
  calls: number;
  activeMs: number;
  /** Rises each time that the counters are reset. */
  round: number;
  /** The id of its pending checkpoint. */
  checkpoint?: string;
}

export interface QuestionRecord {
  question: Question;
  origin: QuestionOrigin;
  closedSeq?: number;
}

export interface Run extends RunRequest {
  agent: string;
  steps: Map<string, Step>;
  budgets: Map<string, BudgetRecord>;
  questions: QuestionRecord[];
  usage: Usage;
  /** Where it started, or was last retried. */
  startSeq: number;
  /** Where its person last wrote. */
  messageSeq: number;
  /** A checkpoint was refused, so the run is to end. */
  stopped?: boolean;
  result?: RunResult;
}

export function budgetOf(run: Run, path: string): BudgetRecord {
  let budget = run.budgets.get(path);
  if (!budget) run.budgets.set(path, (budget = { calls: 0, activeMs: 0, round: 0 }));
  return budget;
}

/** The server's own fold of the log: what resuming needs and a browser never gets. It changes in place. */
export class Ledger {
  agent = "";
  title = "";
  runs: Run[] = [];
  /** The run that has not ended. */
  run: Run | undefined;
  queue: RunRequest[] = [];
  readonly questions = new Map<string, QuestionRecord>();
  readonly messageIds = new Set<string>();

  apply(event: Positioned<LogEvent>): void {
    const { run } = this;
    switch (event.type) {
      case "item":
        if (event.item.type !== "message" || event.item.role !== "user") break;
        this.messageIds.add(event.item.id);
        this.title ||= titleOf(event.item.text);
        if (run) run.messageSeq = event.seq;
        break;
      case "drop":
        this.queue = this.queue.filter(({ messageId }) => messageId !== event.id);
        break;
      case "opened":
        this.questions.set(event.question.id, { question: event.question, origin: { timeoutMs: null } });
        break;
      case "_origin":
        this.#place(event.id, event.origin);
        break;
      case "changed":
        this.#change(event.id, event.change, event.seq);
        break;
      case "_request":
        this.queue.push(event.request);
        break;
      case "started":
        this.#start(event.runId, event.seq);
        break;
      case "ended":
        if (run) run.result = event.result;
        this.run = undefined;
        break;
      case "agent":
        this.agent = event.name;
        break;
      case "_step":
        run?.steps.set(event.path, {
          firstSeq: event.seq,
          ...run.steps.get(event.path),
          ...event.change,
          ...(event.change.outcome && { outcomeSeq: event.seq }),
        });
        break;
      case "_forget":
        run?.steps.delete(event.path);
        break;
      case "_budget":
        if (run) Object.assign(budgetOf(run, event.path), event.change);
        break;
      case "_usage":
        if (!run) break;
        run.usage = {
          inputTokens: run.usage.inputTokens + event.usage.inputTokens,
          outputTokens: run.usage.outputTokens + event.usage.outputTokens,
        };
        break;
      case "erased":
        this.agent = this.title = "";
        this.runs = [];
        this.queue = [];
        this.run = undefined;
        this.questions.clear();
        this.messageIds.clear();
        break;
      case "text":
      case "patch":
      case "run":
        break;
      default:
        event satisfies never;
    }
  }

  #start(runId: string, seq: number): void {
    const request = this.queue.find((queued) => queued.runId === runId);
    if (request) {
      this.queue = this.queue.filter((queued) => queued !== request);
      this.runs.push({
        agent: this.agent,
        steps: new Map(),
        budgets: new Map(),
        questions: [],
        usage: { inputTokens: 0, outputTokens: 0 },
        startSeq: seq,
        messageSeq: seq,
        // Last, since V8 is many times slower at adding to an object that began as a copy.
        ...request,
      });
    }
    // With no request, this is a retry of the last run.
    this.run = this.runs.at(-1);
    if (this.run) Object.assign(this.run, { startSeq: seq, result: undefined });
  }

  #place(id: string, origin: QuestionOrigin): void {
    const record = this.questions.get(id);
    if (!record) return;
    record.origin = origin;
    if (!this.run || origin.runId !== this.run.runId) return;
    this.run.questions.push(record);
    if (origin.budget !== undefined) budgetOf(this.run, origin.budget).checkpoint = id;
  }

  #change(id: string, change: QuestionChange, seq: number): void {
    const record = this.questions.get(id);
    if (!record) return;
    record.question = transition(record.question, change);
    if (!("status" in change)) return;
    record.closedSeq = seq;
    if (!this.run || record.origin.budget === undefined) return;

    const budget = budgetOf(this.run, record.origin.budget);
    delete budget.checkpoint;
    if (change.status === "answered" || change.status === "superseded") {
      Object.assign(budget, { calls: 0, activeMs: 0, round: budget.round + 1 });
    } else if (change.status !== "cancelled") this.run.stopped = true;
  }
}

/** Counts by code point, so that no character is cut in two. */
export const titleOf = (text: string) =>
  Array.from(text.trim().slice(0, 400).replace(/\s+/g, " ")).slice(0, 80).join("");
