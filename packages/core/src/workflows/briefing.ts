import type { Run } from "../log/ledger";
import { outcomeText } from "../question/text/outcome";
import type { Scope } from "../run/scope";
import type { Flow } from "./flow";

// A nested agent sees only its input, so what it needs to know is written into that.

export const section = (title: string, text: string | undefined) =>
  text?.trim() ? `## ${title}\n\n${text}` : "";

export const sections = (...parts: string[]) => parts.filter(Boolean).join("\n\n");

/** What the person said to questions under `prefix`, and typed instead of answering them. */
function exchanges(run: Run, prefix: string): string[] {
  return run.questions.flatMap(({ question, origin }) => {
    const isAsk = question.kind === "ask" || question.kind === "form";
    if (
      !`${origin.path}/`.startsWith(prefix) ||
      question.status === "pending" ||
      question.status === "cancelled"
    )
      return [];
    return isAsk || question.status === "superseded" ? `${question.text}\n${outcomeText(question)}` : [];
  });
}

/** The answers given during a finished step, so that whoever comes next does not ask again. */
export const answersIn = (flow: Flow, key: string) =>
  section("Asked of the user", exchanges(flow.scope.run, `${flow.pathOf(key)}/`).join("\n\n"));

export interface EarlierMessage {
  role: "user" | "assistant";
  text: string;
}

/** The chat before this run. Only the outermost agent has one. */
export function earlierMessages({ isRoot, ledger, run: current }: Scope): EarlierMessage[] {
  return (isRoot ? ledger.runs.slice(0, ledger.runs.indexOf(current)) : []).flatMap(
    (run): EarlierMessage[] => {
      const ending = run.result?.status === "completed" ? "" : `(This run ended as ${run.result?.status}.)`;
      const text = sections(...exchanges(run, "/"), run.result?.text ?? "", ending);
      return [{ role: "user", text: run.input }, ...(text ? [{ role: "assistant" as const, text }] : [])];
    },
  );
}

/** The input, with the chat so far where there is one. */
export function requestOf({ scope }: Flow, input: string): string {
  const earlier = earlierMessages(scope).map(
    ({ role, text }) => `${role === "user" ? "User" : "Assistant"}: ${text}`,
  );
  return earlier.length
    ? sections(section("The chat so far", earlier.join("\n\n")), section("The request", input))
    : input;
}

export const roster = (agents: readonly { name: string; description?: string }[]) =>
  agents.map(({ name, description }) => `- ${name}${description ? `: ${description}` : ""}`).join("\n");
