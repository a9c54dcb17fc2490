import { LEFT_OUT } from "../agent/trim";
import { section, sections } from "../run/history/sentences";
import type { Flow } from "./flow";

// A nested agent sees only its input, so what it needs to know is written into that.

/** The answers given during a finished step, so that whoever comes next does not ask again. */
export const answersIn = (flow: Flow, key: string) =>
  section("Asked of the user", flow.steps.answersUnder(flow.pathOf(key)));

export interface EarlierMessage {
  role: "user" | "assistant";
  text: string;
}

export function earlierMessages({ earlier: { messages } }: Flow): EarlierMessage[] {
  return messages.map(({ role, text }) => ({ role: role === "user" ? "user" : "assistant", text }));
}

/** The input, with the chat so far where there is one. */
export function requestOf(flow: Flow, input: string): string {
  const lines = earlierMessages(flow).map(
    ({ role, text }) => `${role === "user" ? "User" : "Assistant"}: ${text}`,
  );
  if (flow.earlier.isPartial) lines.unshift(`(${LEFT_OUT})`);
  if (!lines.length) return input;
  return sections(section("The chat so far", lines.join("\n\n")), section("The request", input));
}

/** The agents that a model may choose from, one a line. */
export function roster(agents: readonly { name: string; description?: string }[]): string {
  return agents
    .map(({ name, description }) => (description ? `- ${name}: ${description}` : `- ${name}`))
    .join("\n");
}
