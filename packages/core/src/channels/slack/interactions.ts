import type { User } from "../../protocol/types";
import { receiptText } from "../../question/text/prompt";
import type { AnswerResult, Question } from "../../question/types";
import type { ChannelContext } from "../types";
import type { SlackApi } from "./api";
import { answerDialog, feedbackDialog, noticeDialog } from "./dialog";
import { isShownWhole, messageFor } from "./message";
import { errorsByBlock, lastBlock, readDialog, type Click, type Submission } from "./payload";
import { clip } from "./text";

export interface Session {
  api: SlackApi;
  context: ChannelContext;
  /** Our user for the Slack user who acted, if there is one. */
  identify(): Promise<User | undefined>;
}

type Refused = Extract<AnswerResult, { ok: false }>;

const FAILED = "That did not go through. Try again.";

function explain({ reason, question, issues }: Refused): string {
  if (reason === "closed" && question) return `This question is already closed. ${receiptText(question)}`;
  if (reason === "invalid") return issues?.[0]?.message ?? "That cannot be answered here. Use the app.";
  return "This question is not yours to answer, or no longer exists.";
}

async function find(
  id: string,
  { context, identify }: Session,
): Promise<Refused | { question: Question; user: User }> {
  const user = await identify();
  const question = user && (await context.question(id, user));
  if (!user || !question) return { ok: false, reason: "unknown" };
  if (question.status !== "pending") return { ok: false, reason: "closed", question };
  return question.canAnswer === false ? { ok: false, reason: "forbidden" } : { question, user };
}

/** Runs after Slack has had its acknowledgement, so whatever goes wrong is told to the person in a message. */
export async function onClick(click: Click, session: Session): Promise<void> {
  const { channel_id: channel, message_ts: ts } = click.container;
  const tell = (text: string) =>
    session.api("chat.postEphemeral", {
      channel,
      user: click.user.id,
      text: clip(text, 1000),
      parse: "none",
    });
  let result: AnswerResult | undefined;
  try {
    result = await act(click, session);
  } catch (error) {
    await tell(FAILED);
    throw error;
  }
  if (!result || result.ok) return;
  await tell(explain(result));
  // Delivery is at least once, so this may be a second copy of the message, which no receipt would reach.
  if (result.reason === "closed" && result.question)
    await session.api("chat.update", { channel, ts, parse: "none", ...messageFor(result.question) });
}

async function act(click: Click, session: Session): Promise<AnswerResult | undefined> {
  const [{ action_id: action, value: id }] = click.actions;
  if (!/^(yes|no|dialog|feedback|choice:\d+)$/.test(action)) return;
  const found = await find(id, session);
  if ("ok" in found) return found;
  const { question, user } = found;
  const { api, context } = session;
  const asks = question.kind === "ask" || question.kind === "form";

  if (action === "no") return context.decline(id, undefined, user);
  if (action === "yes" && !asks && isShownWhole(question)) return context.answer(id, undefined, user);
  if (action.startsWith("choice:") && question.kind === "ask")
    return context.answer(id, question.choices[Number(action.slice("choice:".length))]?.label, user);
  const view =
    action === "feedback" ? feedbackDialog(question) : action === "dialog" && asks && answerDialog(question);
  if (!view) return { ok: false, reason: "invalid" };
  await api("views.open", { trigger_id: click.trigger_id, view });
}

/** Keeps the dialog open, and so what was typed in it. */
export const holdDialog = ({ view }: Submission, message = FAILED) => ({
  response_action: "errors",
  errors: { [lastBlock(view.state.values)]: message },
});

/** The body of the acknowledgement. With none, Slack closes the dialog. */
export async function onSubmit({ view }: Submission, session: Session): Promise<object | undefined> {
  const { values } = view.state;
  const found = await find(view.private_metadata, session);
  if ("ok" in found) return { response_action: "update", view: noticeDialog(explain(found)) };
  const { question, user } = found;

  let result: AnswerResult = { ok: false, reason: "invalid" };
  if (view.callback_id === "feedback")
    result = await session.context.decline(question.id, values.text?.value.value ?? undefined, user);
  else if (question.kind === "ask" || question.kind === "form") {
    const read = readDialog(question, values);
    result =
      "issues" in read
        ? { ...result, ...read }
        : await session.context.answer(question.id, read.answer, user);
  }
  if (result.ok) return;
  return result.issues?.length
    ? { response_action: "errors", errors: errorsByBlock(question, result.issues, values) }
    : { response_action: "update", view: noticeDialog(explain(result)) };
}
