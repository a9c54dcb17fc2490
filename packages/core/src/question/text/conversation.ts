import type { Decision, Reading } from "./reply";

/** Shows text and gives the reply, or `undefined` when there will be none. */
export type Prompt = (text: string, choices: string[]) => Promise<string | undefined>;

export const DECLINE: Decision = { decline: undefined };

/** A handler that always gives the same bad reply must not be asked for ever. */
const ATTEMPTS = 3;

/** Asks until the reply is understood. `undefined`, from here or from `read`, means to decline. */
export async function askUntilUnderstood<T>(
  prompt: Prompt,
  text: string,
  choices: string[],
  read: (reply: string) => Reading<T> | undefined,
): Promise<{ value: T } | undefined> {
  let complaint = "";
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reply = await prompt(complaint + text, [...choices]);
    const reading = reply === undefined ? undefined : read(reply);
    if (!reading || "value" in reading) return reading;
    complaint = `${reading.again}\n\n`;
  }
}
