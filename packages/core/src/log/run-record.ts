import type { RunResult, Usage } from "../protocol/types";
import type { Question } from "../question/types";
import type { Caveat, QuestionOrigin, RunRequest, StepChange } from "./records";

// What the ledger knows of one run.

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

export function changeStep(run: Run, path: string, change: StepChange, seq: number): void {
  const step: Step = { firstSeq: seq, ...run.steps.get(path), ...change };
  run.steps.set(path, step);
  if (change.caveat) run.caveats.push(change.caveat);
  if (!change.outcome) return;
  step.outcomeSeq = seq;
  run.progressSeq = seq;
}

export function closeCheckpoint(run: Run, path: string, { status }: Question): void {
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
