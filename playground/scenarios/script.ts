import type { ModelMessage } from "askback";
import type { ScriptedReply } from "askback/testing";
import type { Script } from "./types";

/** Yields each step that calls tools, and is given their results. */
export type Steps<Result> = Generator<ScriptedReply, Result, string[]>;

/** A model's whole part, written straight down: from the message that it was sent to its last reply. */
export type Play = (task: string) => Steps<string | ScriptedReply>;

/** Plays from the top with the results so far, and replies with the first step that has none yet. */
export function scriptOf(play: Play): Script {
  return ({ messages }) => {
    const start = messages.findLastIndex(({ role }) => role === "user");
    const steps = play(messages[start]?.text ?? "");
    let step = steps.next();
    for (const results of resultsByStep(messages.slice(start))) if (!step.done) step = steps.next(results);
    return typeof step.value === "string" ? { text: step.value } : step.value;
  };
}

function resultsByStep(messages: ModelMessage[]): string[][] {
  const steps: string[][] = [];
  for (const { role, text } of messages) {
    if (role === "assistant") steps.push([]);
    if (role === "tool") steps.at(-1)?.push(text);
  }
  return steps;
}

export function* call(text: string, name: string, input: object): Steps<string> {
  const [result = ""] = yield { text, toolCalls: [{ name, input }] };
  return result;
}

/** Asks several questions at once. An answer is `undefined` where the question was skipped or timed out. */
export function* askAll(text: string, questions: object[]): Steps<(string | undefined)[]> {
  const results = yield { text, toolCalls: questions.map((input) => ({ name: "ask_user", input })) };
  return results.map(answerIn);
}

export function* ask(text: string, question: object): Steps<string | undefined> {
  const [answer] = yield* askAll(text, [question]);
  return answer;
}

/** What the person said, on the card or in the chat. */
export const answerIn = (result: string) =>
  /^User (?:answered|replied in the chat instead): (.+)/s.exec(result)?.[1];

/** What the person said when they refused a call. */
export const feedbackIn = (result: string) => /(?:Feedback|in the chat instead): (.+)/s.exec(result)?.[1];

/** The JSON on the last line of a result or an answer. A refusal or typed words give `undefined`. */
export function jsonIn(text = ""): unknown {
  try {
    return JSON.parse(text.split("\n").at(-1) ?? "");
  } catch {
    return undefined;
  }
}

/** An answer as Markdown that shows it as it was typed, shortened to a line. */
export function shown(answer: string): string {
  const line = [...answer.replace(/\s+/g, " ").trim()];
  return (line.slice(0, 120).join("") + (line.length > 120 ? "…" : "")).replace(
    /[\\`*[\]<|~&]/g,
    (mark) => `&#${mark.charCodeAt(0)};`,
  );
}
