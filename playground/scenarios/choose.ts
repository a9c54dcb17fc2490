import { ask, shown, type Steps } from "./script";

type Choice = string | { label: string; description?: string; recommended?: boolean; preview?: string };

export interface Choosing {
  question: string;
  header?: string;
  choices: Choice[];
  allowFreeform?: boolean;
}

/** Words that could turn "the large one" into its opposite, or into a question. */
const DOUBT = /\b(no|not|never|without|except|but|instead|or)\b|n['’]t|\?/i;

const wordsOf = (text: string) =>
  ` ${text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(" ")} `;

/** The labels that a reply names. None, where the reply says more than a script can follow. */
export function namedIn(reply: string, labels: string[]): string[] {
  if (labels.includes(reply)) return [reply];
  return DOUBT.test(reply) ? [] : labels.filter((label) => wordsOf(reply).includes(wordsOf(label)));
}

export const cannotFollow = (reply: string) => `I am a script, and cannot follow “${shown(reply)}”.`;

/**
 * The one choice that a reply names, or one of `others` that the script also knows. It asks again until it can
 * tell, and gives `undefined` where the question was skipped or timed out.
 */
export function* understand(
  reply: string | undefined,
  question: Choosing,
  others: string[] = [],
): Steps<string | undefined> {
  const labels = question.choices.map((choice) => (typeof choice === "string" ? choice : choice.label));
  while (reply !== undefined) {
    const named = namedIn(reply, [...labels, ...others]);
    if (named.length === 1) return named[0];
    reply = yield* ask(`${cannotFollow(reply)} Please pick one of these.`, {
      ...question,
      allowFreeform: false,
    });
  }
  return undefined;
}

export function* choose(text: string, question: Choosing, others?: string[]): Steps<string | undefined> {
  return yield* understand(yield* ask(text, question), question, others);
}
