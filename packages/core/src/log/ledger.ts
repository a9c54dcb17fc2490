import { sizeOf } from "../json";
import type { Positioned } from "../protocol/events";
import { transition, type QuestionChange } from "../question/state";
import { FIRST_START, type Start } from "./archive";
import { Memories } from "./memories";
import { PART_SIZE } from "./part-size";
import { BACKGROUND_CALL_PATH } from "./paths";
import { isPassing, Positions } from "./positions";
import type { LogEvent, QuestionOrigin, RunRequest, StoredSecret } from "./records";
import { budgetOf, changeStep, closeCheckpoint, type QuestionRecord, type Run } from "./run-record";
import { titleOf } from "./title";

export { budgetOf, type BudgetRecord, type QuestionRecord, type Run, type Step } from "./run-record";

/** The server's own fold of the log's active part: what a replay needs and a browser never gets. It changes in place. */
export class Ledger {
  start = FIRST_START;
  agent = "";
  title = "";
  /** Stands in for the title until there is one. */
  firstQuestion = "";
  runs: Run[] = [];
  /** The run that has not ended. */
  run: Run | undefined;
  queue: RunRequest[] = [];
  readonly questions = new Map<string, QuestionRecord>();
  /** By handle. */
  readonly secrets = new Map<string, StoredSecret>();
  memories = new Memories();
  positions = new Positions();
  /** The active part has passed a place where it should be cut. */
  hasPassedCut = false;
  /** About how many characters the part's events have. */
  size = 0;

  /** A ledger for the part that begins at `start`. `carried` are the earlier events that it names. */
  static from(start: Start, carried: Positioned<LogEvent>[]): Ledger {
    const { agent, title, firstQuestion } = start;
    const ledger = Object.assign(new Ledger(), { start, agent, title, firstQuestion });
    for (const event of carried) ledger.apply(event);
    return ledger;
  }

  get hasArchive(): boolean {
    return this.start.after > 0;
  }

  /** Whether a run has ever started in this chat. */
  get hasRun(): boolean {
    return this.runs.length > 0 || this.positions.lastEnding !== undefined;
  }

  /** A part holds whole runs, with their retries, and ends before something new begins. */
  isTimeToCutBefore(event: LogEvent): boolean {
    if (this.size < PART_SIZE || this.run) return false;
    if (event.type === "started") return this.queue.some(({ runId }) => runId === event.runId);
    const mayBeRetried = this.runs.at(-1)?.result?.status === "failed";
    return !mayBeRetried && (event.type === "item" || event.type === "opened");
  }

  /** Forgets what is in the archive before this start, but for the questions that are still wanted. */
  moveStart(start: Start, wantedQuestions = new Set<string>()): void {
    const open = new Set(start.open);
    const isArchived = (seq: number) => seq <= start.after && !open.has(seq);
    this.start = start;
    this.runs = this.runs.filter(({ startSeq }) => !isArchived(startSeq));
    for (const [id, { openedSeq }] of this.questions) {
      if (isArchived(openedSeq) && !wantedQuestions.has(id)) this.questions.delete(id);
    }
    this.positions.forget(isArchived);
    this.hasPassedCut = false;
    this.size = 0;
  }

  /** The latest question that this run asked at this path. */
  questionAt(run: Run, path: string): QuestionRecord | undefined {
    const id = run.steps.get(path)?.questions?.at(-1);
    return id === undefined ? undefined : this.questions.get(id);
  }

  apply(event: Positioned<LogEvent>): void {
    const { run } = this;
    this.hasPassedCut ||= this.isTimeToCutBefore(event);
    if (event.seq > this.start.after && !isPassing(event)) this.size += sizeOf(event);
    this.positions.apply(event);
    switch (event.type) {
      case "item":
        if (event.item.type !== "message" || event.item.role !== "user") break;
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
        this.firstQuestion ||= titleOf(question.text);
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
        this.memories.change(event.path, event.agentPath, event.delta, event.seq);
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
    this.start = FIRST_START;
    this.agent = "";
    this.title = "";
    this.firstQuestion = "";
    this.runs = [];
    this.queue = [];
    this.run = undefined;
    this.questions.clear();
    this.secrets.clear();
    this.memories = new Memories();
    this.positions = new Positions();
    this.hasPassedCut = false;
    this.size = 0;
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
