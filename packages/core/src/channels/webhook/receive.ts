import * as z from "zod";
import { parseJson } from "../../json";
import { statusOf } from "../../protocol/http";
import type { User } from "../../protocol/types";
import { askAsText } from "../../question/text/ask";
import { appOnlyNote } from "../../question/text/prompt";
import type { AnswerResult, Question } from "../../question/types";
import { findAnswerable, refuseAnswer } from "../answerable";
import { explain } from "../explain";
import { errorResponse } from "../http";
import type { ChannelContext } from "../types";

const name = z.string().min(1);
const target = {
  questionId: name,
  user: z.union([
    name.transform((id): User => ({ id })),
    z.strictObject({ id: name, name: z.string().optional(), groups: z.array(name).optional() }),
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
    return errorResponse(400, "bad_request", `Nothing was answered. ${faults.join("; ")}`);
  }
  const result = await decide(parsed.data, context);
  return Response.json(
    { ...result, text: explain(result, parsed.data.data.user) },
    { status: statusOf(result) },
  );
}

async function decide(
  { type, data }: z.infer<typeof Decision>,
  context: ChannelContext,
): Promise<AnswerResult> {
  const { questionId, user } = data;
  // Not for a reply: "Thanks" from someone who has approved would be read as a rejection.
  const found = await findAnswerable(context, questionId, user, { toDecline: type === "question.decline" });
  if (!found.ok) return found;
  const appOnly = appOnlyNote(found.question);
  if (type === "question.decline") {
    // Words sent to a form with a secret may be the secret.
    const feedback = appOnly ? undefined : (data.feedback ?? undefined);
    return context.decline(questionId, feedback, user);
  }
  if (appOnly) return refuseAnswer(found.question, appOnly);
  if (type === "question.answer") return context.answer(questionId, data.answer, user);
  return reply(found.question, data.text, user, context);
}

/** One piece of text, read as `onAskUser`'s would be. Where that would ask again, this refuses. */
async function reply(
  question: Question,
  text: string,
  user: User,
  context: ChannelContext,
): Promise<AnswerResult> {
  if (question.kind === "form") {
    return refuseAnswer(question, "One reply cannot fill in a form. Send question.answer.");
  }
  const prompts: string[] = [];
  function replyOnce(prompt: string) {
    prompts.push(prompt);
    return prompts.length === 1 ? text : null;
  }
  const decision = await askAsText(question, replyOnce, { signal: new AbortController().signal });
  const [, askedAgain] = prompts;
  if (askedAgain) return refuseAnswer(question, askedAgain);
  return "answer" in decision
    ? context.answer(question.id, decision.answer, user)
    : context.decline(question.id, decision.decline, user);
}
