import { readAskUser } from "../agent/ask-user/read";
import { CHAT_LIMITS } from "../limits";
import { outcomeText } from "../question/text/outcome";
import type { Ask, AskOptions, ClosedQuestion } from "../question/types";
import { secretRefusal } from "./secrets";

/** A chat that runs in this process, or what `useAskUser` gives. */
export interface Asker {
  ask: Ask;
}

/** Asks what another agent's `ask_user` call asks. A call that cannot be asked gives an error for its model. */
export async function askUser(
  chat: Asker,
  input: unknown,
  options: AskOptions,
): Promise<{ error: string } | { closed: ClosedQuestion[] }> {
  const rawArguments = typeof input === "string" ? input : JSON.stringify(input ?? {});
  const read = readAskUser(rawArguments, CHAT_LIMITS);
  if ("error" in read) return read;

  for (const question of read.questions) {
    const refusal = question.kind === "form" && secretRefusal(question.schema);
    if (refusal) return { error: refusal };
  }
  const closed = await Promise.all(read.questions.map((question) => chat.ask(question, options)));
  return { closed };
}

/** For a model that cannot tell otherwise which question was answered. */
export function outcomeWithQuestion(question: ClosedQuestion): string {
  return `You asked: ${JSON.stringify(question.text)}\n${outcomeText(question)}`;
}
