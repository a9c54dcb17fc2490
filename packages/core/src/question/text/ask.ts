import type { OnAskUser, Question, QuestionKind } from "../types";
import { isBlank } from "../values";
import { askForm } from "./ask-form";
import { askUntilUnderstood, DECLINE, type Prompt } from "./conversation";
import { appOnlyNote, labelsOf, questionText } from "./prompt";
import { readGate, readOne, readSeveral, type Decision } from "./reply";

type Asker<Q> = (question: Q, prompt: Prompt, locale?: string) => Promise<Decision>;

const ASKERS: { [K in QuestionKind]: Asker<Question<K>> } = {
  ask: askChoices,
  form: askForm,
  checkpoint: askGate,
  approval: askGate,
  review: askGate,
};

/** False for a form with a secret and for an unknown kind. Those stay open for the app. */
export function canAskAsText(question: Question): boolean {
  return appOnlyNote(question) === undefined;
}

/**
 * Puts a question of any kind to a handler that speaks only text. A handler that throws declines. When `signal`
 * aborts, this resolves at once with a decline, which the caller must not record. A question that cannot be asked
 * as text never reaches the handler, and waits for the signal.
 */
export async function askAsText(
  question: Question,
  onAskUser: OnAskUser,
  { signal, locale }: { signal: AbortSignal; locale?: string },
): Promise<Decision> {
  if (signal.aborted) return DECLINE;
  let onAbort = () => {};
  const aborted = new Promise<void>((resolve) => (onAbort = () => resolve()));

  const prompt: Prompt = async (text, choices) => {
    if (signal.aborted) return undefined;
    try {
      const reply = await Promise.race([onAskUser(text, { choices, question, signal }), aborted]);
      return typeof reply === "string" && !signal.aborted ? reply : undefined;
    } catch {
      return undefined;
    }
  };

  signal.addEventListener("abort", onAbort);
  try {
    if (canAskAsText(question))
      return await (ASKERS[question.kind] as Asker<Question>)(question, prompt, locale);
    await aborted;
    return DECLINE;
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
}

async function askChoices(question: Question<"ask">, prompt: Prompt): Promise<Decision> {
  const labels = labelsOf(question);
  const read = question.multiple ? readSeveral : readOne;
  const reading = await askUntilUnderstood<unknown>(prompt, await questionText(question), labels, (reply) =>
    isBlank(reply) ? undefined : read(reply, labels, question.allowFreeform),
  );
  return reading ? { answer: reading.value } : DECLINE;
}

async function askGate(question: Question, prompt: Prompt): Promise<Decision> {
  const reply = await prompt(await questionText(question), labelsOf(question));
  return readGate(reply ?? "", labelsOf(question));
}
