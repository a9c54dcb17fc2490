import * as z from "zod";
import { parseJson } from "../../json";
import { statusOf } from "../../protocol/http";
import type { User } from "../../protocol/types";
import { askAsText } from "../../question/text/ask";
import type { AnswerResult } from "../../question/types";
import { refusal } from "../http";
import type { ChannelContext } from "../types";

const name = z.string().min(1);
const target = {
  questionId: name,
  user: z.union([
    name.transform((id): User => ({ id })),
    z.strictObject({ id: name, groups: z.array(name).optional() }),
  ]),
};

// Strict, because a stray `approved: false` beside an answer would otherwise be ignored, and approve.
const Decision = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("question.answer"),
    data: z.strictObject({ ...target, answer: z.unknown().optional() }),
  }),
  z.object({
    type: z.literal("question.decline"),
    data: z.strictObject({ ...target, feedback: z.string().nullish() }),
  }),
  z.object({ type: z.literal("question.reply"), data: z.strictObject({ ...target, text: z.string() }) }),
]);

/** Acts on a body whose signature has been checked. */
export async function receiveDecision(body: string, context: ChannelContext): Promise<Response> {
  const parsed = Decision.safeParse(parseJson(body));
  if (!parsed.success) {
    const faults = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`);
    return refusal(400, "bad_request", `Nothing was answered. ${faults.join("; ")}`);
  }
  const { type, data } = parsed.data;
  const result = await (type === "question.answer"
    ? context.answer(data.questionId, data.answer, data.user)
    : type === "question.decline"
      ? context.decline(data.questionId, data.feedback ?? undefined, data.user)
      : reply(data.questionId, data.text, data.user, context));
  return Response.json(result, { status: statusOf(result) });
}

/** One piece of text, read as `onAskUser`'s would be. Where that would ask again, this refuses. */
async function reply(id: string, text: string, user: User, context: ChannelContext): Promise<AnswerResult> {
  const question = await context.question(id, user);
  if (!question) return { ok: false, reason: "unknown" };
  if (question.status !== "pending") return { ok: false, reason: "closed", question };
  if (question.canAnswer === false) return { ok: false, reason: "forbidden", question };
  const invalid = (message: string): AnswerResult => ({
    ok: false,
    reason: "invalid",
    question,
    issues: [{ path: [], code: "invalid", message }],
  });
  if (question.kind === "form") return invalid("One reply cannot fill in a form. Send question.answer.");

  const prompts: string[] = [];
  const decision = await askAsText(question, (prompt) => (prompts.push(prompt) === 1 ? text : null), {
    signal: new AbortController().signal,
  });
  if (prompts[1]) return invalid(prompts[1]);
  return "answer" in decision
    ? context.answer(id, decision.answer, user)
    : context.decline(id, decision.decline, user);
}
