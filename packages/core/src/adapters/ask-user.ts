import { readAskUser } from "../agent/ask-user/read";
import { CHAT_LIMITS } from "../limits";
import { outcomeText } from "../question/text/outcome";
import type { Ask, AskOptions, ClosedQuestion } from "../question/types";

/** A chat that runs in this process, or what `useAskUser` gives. */
export interface Asker {
  ask: Ask;
}

/** Asks what another agent's `ask_user` call asks. A call that cannot be understood gives an error for its model. */
export async function askUser(
  chat: Asker,
  input: unknown,
  options: AskOptions,
): Promise<{ error: string } | { closed: ClosedQuestion[] }> {
  const text = typeof input === "string" ? input : JSON.stringify(input ?? {});
  const read = readAskUser(text, CHAT_LIMITS);
  if ("error" in read) return read;
  return { closed: await Promise.all(read.questions.map((question) => chat.ask(question, options))) };
}

/** The outcome with its question, for a model that cannot tell otherwise what was answered. */
export const restated = (question: ClosedQuestion) =>
  `You asked: ${JSON.stringify(question.text)}\n${outcomeText(question)}`;
