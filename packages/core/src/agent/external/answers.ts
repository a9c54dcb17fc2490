import { parseJson } from "../../json";
import { keyedPath, questionPath } from "../../log/paths";
import type { ExternalMemory, Interrupt } from "../../log/shapes";
import { hasDefaultDeadline, isGate } from "../../question/kinds";
import { outcomeText } from "../../question/text/outcome";
import type { ClosedQuestion, FormValues } from "../../question/types";
import { MAY_HAVE_HAPPENED, refusalText } from "../../run/history/sentences";
import type { Steps } from "../../run/steps";
import { WHOLE_VALUE } from "./interrupts";
import type { ExternalAnswer } from "./types";

/** Asks all that a turn's interrupts ask, as one batch, and waits until each question has closed. */
export function askInterrupts(
  steps: Steps,
  turn: string,
  interrupts: Interrupt[],
): Promise<ExternalAnswer[]> {
  const askOne = async (interrupt: Interrupt) => {
    const asking = interrupt.questions.map((spec, index) => {
      const { timeoutMs = hasDefaultDeadline(spec) ? steps.askUserTimeoutMs : null } = interrupt;
      const options = { timeoutMs, notAfter: interrupt.notAfter, batch: turn };
      return steps.ask(questionPath(keyedPath(turn, interrupt.id), index), spec, options);
    });
    const questions = structuredClone(await Promise.all(asking));
    return toAnswer(
      interrupt,
      questions.map((question) => unwrap(question, interrupt)),
    );
  };
  return Promise.all(interrupts.map(askOne));
}

function unwrap(question: ClosedQuestion, { wrapped }: Interrupt): ClosedQuestion {
  if (!wrapped || question.status !== "answered") return question;
  const value = (question.answer as FormValues)[WHOLE_VALUE];
  return { ...question, answer: wrapped === "json" ? parseJson(String(value)) : value } as ClosedQuestion;
}

function toAnswer(
  { id, data, fault }: Pick<Interrupt, "id" | "data" | "fault">,
  questions: ClosedQuestion[],
): ExternalAnswer {
  const told = questions.map((question) =>
    questions.length > 1 ? `${question.text}\n${textOf(question)}` : textOf(question),
  );
  const text = fault ? `Error: ${fault}` : told.join("\n\n");
  return { id, data: structuredClone(data), questions, approved: questions.some(isYes), text };
}

function textOf(question: ClosedQuestion): string {
  if (question.status !== "answered")
    return question.kind === "approval" ? `Not run. ${refusalText(question)}` : outcomeText(question);
  // A wrapped form's answer may be `false` or 0, which is an answer and not a plain yes.
  const answer: unknown = question.answer;
  if (question.kind === "form" && !answer) return `User answered: ${JSON.stringify(answer)}`;
  return outcomeText(question);
}

export const isYes = (question: ClosedQuestion) => isGate(question) && question.status === "answered";

/** What an earlier run left open. Whatever the person said to it is void, since that run never delivered it. */
export function leftoversOf(steps: Steps, { open = [], started = [] }: ExternalMemory): ExternalAnswer[] {
  return open.map((interrupt) => {
    const cancelled = {
      id: interrupt.id,
      agentPath: steps.agentPath,
      askedAt: 0,
      expiresAt: null,
      status: "cancelled",
    };
    const answer = toAnswer(
      interrupt,
      interrupt.questions.map((spec) => ({ ...spec, ...cancelled }) as ClosedQuestion),
    );
    return started.includes(interrupt.id) ? { ...answer, text: MAY_HAVE_HAPPENED } : answer;
  });
}

/** A message typed at a checkpoint drops the calls that it held, also those that had a yes. */
export function supersede(answers: ExternalAnswer[], typed: string): ExternalAnswer[] {
  const withoutYes = (question: ClosedQuestion) =>
    isYes(question)
      ? ({ ...question, status: "superseded", answer: undefined, feedback: typed } as ClosedQuestion)
      : question;
  return answers.map((answer) =>
    answer.approved ? toAnswer(answer, answer.questions.map(withoutYes)) : answer,
  );
}
