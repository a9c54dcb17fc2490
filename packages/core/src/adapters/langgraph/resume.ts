import type { ExternalAnswer } from "../../agent/external/types";
import type { Origin } from "./interrupts";

/** What to resume each interrupt with, by its id. `undefined` if one of them has no way to hear its outcome. */
export function toResume(answers: ExternalAnswer<Origin>[]): Map<string, unknown> | undefined {
  const resume = new Map<string, unknown>();
  for (const answer of answers) {
    const origin = answer.data as Origin;
    const value = valueFor(answer, origin);
    if (value === undefined) return undefined;
    if (origin.type === "batched") {
      const earlier = resume.get(origin.interruptId) as { decisions: unknown[] } | undefined;
      resume.set(origin.interruptId, { decisions: [...(earlier?.decisions ?? []), value] });
    } else {
      resume.set(origin.interruptId, value);
    }
  }
  return resume;
}

function valueFor(answer: ExternalAnswer<Origin>, origin: Origin): unknown {
  const [question] = answer.questions;
  switch (origin.type) {
    case "ask_user":
      return answer.text;
    case "batched":
    case "per_call":
      return decisionFor(answer, origin);
    case "value":
      if (question?.kind === "approval" && question.status === "declined") return false;
      // Any value that stood for silence could be taken as an answer, or would not fit the schema.
      if (question?.status !== "answered") return undefined;
      return question.kind === "approval" ? true : question.answer;
  }
}

function decisionFor(
  { questions: [question], text }: ExternalAnswer<Origin>,
  { type, tool, allowed }: Extract<Origin, { tool: string }>,
) {
  if (question?.status !== "answered") {
    const refusal = ["reject", "respond"].find((decision) => allowed.includes(decision));
    return refusal && { type: refusal, message: text };
  }
  if (question.kind !== "approval") return { type: "respond", message: text };
  if (!question.answer && allowed.includes("approve")) return { type: "approve" };
  const action = { name: tool, args: question.answer?.input ?? question.input };
  return type === "batched"
    ? { type: "edit", editedAction: action }
    : { type: "edit", edited_action: action };
}
