import type { QuestionRecord, Run } from "../../log/ledger";
import { isUnder } from "../../log/paths";
import { withMasks } from "../../log/placeholder";
import { kindTextOf } from "../../question/text/kinds";
import { outcomeText } from "../../question/text/outcome";
import type { ClosedQuestion, QuestionKind } from "../../question/types";
import { answerText, section, sections } from "./sentences";

// A run in plain text, for a reader who does not get its model's own turns.

type Exchange = (question: ClosedQuestion, answer: string) => string;

const plainExchange: Exchange = (question, answer) => `${question.text}\n${answer}`;
const gateExchange: Exchange = (question) =>
  `${sections(...kindTextOf(question).paragraphs(question))}\n${verdictText(question)}`;

/** What a closed question adds to the history. Empty when it says nothing that a later agent needs. */
const EXCHANGES: Record<QuestionKind, Exchange> = {
  ask: plainExchange,
  form: plainExchange,
  checkpoint: (question, answer) => (question.status === "superseded" ? plainExchange(question, answer) : ""),
  approval: gateExchange,
  review: gateExchange,
};

function verdictText(question: ClosedQuestion): string {
  const feedback = question.feedback ? ` Feedback: ${question.feedback}` : "";
  if (question.status === "declined") return `User rejected this.${feedback}`;
  if (question.status !== "answered") return outcomeText(question);
  const edit = question.kind === "approval" && question.answer;
  if (edit) return `User approved this, with the input changed to ${JSON.stringify(edit.input)}.`;
  return `User approved this.${feedback}`;
}

function exchangeOf(record: QuestionRecord): string {
  const { question } = record;
  if (question.status === "pending" || (question.status === "cancelled" && !question.withdrawn)) return "";
  return EXCHANGES[question.kind]?.(question, answerText(record)) ?? "";
}

/** See `Steps.answersUnder`. A plain yes to a gate is left out: whoever comes next has nothing to learn from it. */
export function answersUnder(run: Run, path: string): string {
  const records = run.questions.filter(({ origin }) => origin.path === path || isUnder(origin.path, path));
  const telling = records.filter(({ question }) => {
    const isPlainYes = question.status === "answered" && !question.answer;
    return !isPlainYes;
  });
  return sections(...telling.map(exchangeOf));
}

/** What was asked and answered, what was finished if the run did not complete, and how it ended. */
export function recap(run: Run): string {
  const entries = run.questions.map((record) => ({ seq: record.closedSeq ?? 0, text: exchangeOf(record) }));
  const isCompleted = run.result?.status === "completed";
  if (!isCompleted) entries.push(...finishedWork(run));
  const told = entries.sort((a, b) => a.seq - b.seq).map(({ text }) => text);

  const lastWords = run.result?.text ?? "";
  const isRepeat = !isCompleted && told.some((text) => text.endsWith(lastWords));
  const warnings = run.caveats.map(({ warning }) => `(${warning})`);
  const ending = isCompleted ? "" : `(This run ended as ${run.result?.status}.)`;
  return sections(...told, isRepeat ? "" : lastWords, ...warnings, ending);
}

/** The output of each agent that finished, so that a later run need not do that work again. */
function finishedWork(run: Run): { seq: number; text: string }[] {
  const finished = [...run.steps].flatMap(([path, { label, outcome, outcomeSeq = 0 }]) => {
    const output = outcome && "value" in outcome ? outcome.value : undefined;
    return label && typeof output === "string" ? [{ path, label, output, seq: outcomeSeq }] : [];
  });
  // An agent's output stands for those of the agents inside it.
  const outermost = finished.filter(({ path }) => !finished.some((other) => isUnder(path, other.path)));
  return outermost.map(({ label, output, seq }) => ({
    seq,
    text: section(`Done: ${label}`, withMasks(output) || "(no output)"),
  }));
}
