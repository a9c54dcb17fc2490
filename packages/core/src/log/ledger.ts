import type { Positioned } from "../protocol/events";
import type { RunResult, Usage } from "../protocol/types";
import { transition, type QuestionChange } from "../question/state";
import type { Question } from "../question/types";
import { Memories } from "./memories";
import { BACKGROUND_CALL_PATH } from "./paths";
import type { Caveat, LogEvent, QuestionOrigin, RunRequest, StepChange, StoredSecret } from "./records";

export interface Step extends StepChange {
  firstSeq: number;
  outcomeSeq?: number;
}

export interface BudgetRecord {
  /** Since the last checkpoint. */
  calls: number;
  activeMs: number;
  /** What was spent before that. */
  earlier: { calls: number; activeMs: number };
  /** Rises each time that the counters are reset. */
  round: number;
  /** The id of its pending checkpoint. */
  checkpoint?: string;
}

export interface QuestionRecord {
  question: Question;
  /** The question as it was first asked, which is what a replay compares. */
  asked: Question;
  origin: QuestionOrigin;
  openedSeq: number;
  closedSeq?: number;
  /** For each password field that was filled in, the handle of its secret. */
  handles?: Record<string, string>;
}

export interface Run extends RunRequest {
  agent: string;
  steps: Map<string, Step>;
  budgets: Map<string, BudgetRecord>;
  questions: QuestionRecord[];
  caveats: Caveat[];
  usage: Usage;
  /** Where it started, or was last retried. */
  startSeq: number;
  /** Where its person last wrote. */
  messageSeq: number;
  /** Where it last started, finished a step or had a question close. */
  progressSeq: number;
  /** A checkpoint was refused, so the run is to end. */
  stopped?: boolean;
  result?: RunResult;
}

export function budgetOf(run: Run, path: string): BudgetRecord {
  const known = run.budgets.get(path);
  if (known) return known;
  const budget = { calls: 0, activeMs: 0, earlier: { calls: 0, activeMs: 0 }, round: 0 };
  run.budgets.set(path, budget);
  return budget;
}

/** The server's own fold of the log: what a replay needs and a browser never gets. It changes in place. */
export class Ledger {
  agent = "";
  title = "";
  runs: Run[] = [];
  /** The run that has not ended. */
  run: Run | undefined;
  queue: RunRequest[] = [];
  readonly questions = new Map<string, QuestionRecord>();
  readonly messageIds = new Set<string>();
  readonly runIds = new Set<string>();
  /** By handle. */
  readonly secrets = new Map<string, StoredSecret>();
  memories = new Memories();

  /** The latest question that this run asked at this path. */
  questionAt(run: Run, path: string): QuestionRecord | undefined {
    const id = run.steps.get(path)?.questions?.at(-1);
    return id === undefined ? undefined : this.questions.get(id);
  }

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
      case "opened": {
        const { question, seq } = event;
        const record = { question, asked: question, origin: { timeoutMs: null }, openedSeq: seq };
        this.questions.set(question.id, record);
        break;
      }
      case "_origin":
        this.#setOrigin(event.id, event.origin);
        break;
      case "changed":
        this.#changeQuestion(event.id, event.change, event.seq);
        break;
      case "_request":
        this.queue.push(event.request);
        this.runIds.add(event.request.runId);
        break;
      case "started":
        this.#startRun(event.runId, event.seq);
        break;
      case "ended":
        if (run) run.result = event.result;
        this.run = undefined;
        break;
      case "agent":
        this.agent = event.name;
        break;
      case "_title":
        this.title = event.title;
        break;
      case "_memory":
        this.memories.change(event.path, event.agentPath, event.delta);
        break;
      case "_secret":
        this.#addSecret(event.secret);
        break;
      case "_step":
        if (run) changeStep(run, event.path, event.change, event.seq);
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
        this.#erase();
        break;
      case "text":
      case "patch":
      case "run":
        break;
      default:
        event satisfies never;
    }
  }

  #erase(): void {
    this.agent = "";
    this.title = "";
    this.runs = [];
    this.queue = [];
    this.run = undefined;
    this.questions.clear();
    this.messageIds.clear();
    this.runIds.clear();
    this.secrets.clear();
    this.memories = new Memories();
  }

  #addSecret(secret: StoredSecret): void {
    this.secrets.set(secret.handle, secret);
    const record = this.questions.get(secret.questionId);
    if (record) record.handles = { ...record.handles, [secret.field]: secret.handle };
  }

  #startRun(runId: string, seq: number): void {
    const request = this.queue.find((queued) => queued.runId === runId);
    if (request) {
      this.queue = this.queue.filter((queued) => queued !== request);
      this.runs.push({
        agent: request.background?.agent ?? this.agent,
        steps: new Map(),
        budgets: new Map(),
        questions: [],
        caveats: [],
        usage: { inputTokens: 0, outputTokens: 0 },
        startSeq: seq,
        messageSeq: seq,
        progressSeq: seq,
        // Last, since V8 is many times slower at adding to an object that began as a copy.
        ...request,
      });
      this.#adoptQuestions(this.runs.at(-1) as Run);
    }
    // With no request, this is a retry of the last run.
    this.run = this.runs.at(-1);
    if (this.run) Object.assign(this.run, { startSeq: seq, progressSeq: seq, result: undefined });
  }

  /** A follow-up run starts out as if it had asked about its call itself, so that it replays like any other. */
  #adoptQuestions(run: Run): void {
    if (!run.background) return;
    // Nobody has written since, so a call that was rejected counts as just rejected.
    run.messageSeq = 0;
    for (const [path, id] of Object.entries(run.background.questions)) {
      run.steps.set(BACKGROUND_CALL_PATH + path, { firstSeq: run.startSeq, questions: [id] });
      const record = this.questions.get(id);
      if (record) run.questions.push(record);
    }
  }

  #setOrigin(id: string, origin: QuestionOrigin): void {
    const record = this.questions.get(id);
    if (!record) return;
    record.origin = origin;
    if (!this.run || origin.runId !== this.run.runId) return;
    this.run.questions.push(record);
    if (origin.budget !== undefined) budgetOf(this.run, origin.budget).checkpoint = id;
  }

  #changeQuestion(id: string, change: QuestionChange, seq: number): void {
    const record = this.questions.get(id);
    if (!record) return;
    record.question = transition(record.question, change);
    if (record.question.status === "pending") return;
    record.closedSeq = seq;
    if (!this.run || record.origin.runId !== this.run.runId) return;
    this.run.progressSeq = seq;
    if (record.origin.budget !== undefined) closeCheckpoint(this.run, record.origin.budget, record.question);
  }
}

function changeStep(run: Run, path: string, change: StepChange, seq: number): void {
  const step: Step = { firstSeq: seq, ...run.steps.get(path), ...change };
  run.steps.set(path, step);
  if (change.caveat) run.caveats.push(change.caveat);
  if (!change.outcome) return;
  step.outcomeSeq = seq;
  run.progressSeq = seq;
}

function closeCheckpoint(run: Run, path: string, { status }: Question): void {
  const budget = budgetOf(run, path);
  delete budget.checkpoint;
  if (status === "declined" || status === "timed_out") run.stopped = true;
  if (status !== "answered" && status !== "superseded") return;
  budget.earlier.calls += budget.calls;
  budget.earlier.activeMs += budget.activeMs;
  budget.calls = 0;
  budget.activeMs = 0;
  budget.round++;
}

const TITLE_LENGTH = 80;

export function titleOf(text: string): string {
  const start = text.trim().slice(0, TITLE_LENGTH * 5);
  // By code point, so that no character is cut in two.
  return Array.from(start.replace(/\s+/g, " ")).slice(0, TITLE_LENGTH).join("");
}
