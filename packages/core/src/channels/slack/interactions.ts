import type { ModalView } from "@slack/types";
import type { User } from "../../protocol/types";
import { isGate } from "../../question/kinds";
import { appOnlyNote, askedText } from "../../question/text/prompt";
import type { AnswerResult, Question } from "../../question/types";
import { findAnswerable, refuseAnswer, type Refusal } from "../answerable";
import { explain } from "../explain";
import type { ChannelContext } from "../types";
import type { SlackApi } from "./api";
import { answerDialog, feedbackDialog, noticeDialog } from "./dialog";
import { fitsInMessage, messageFor } from "./message";
import { errorsByBlock, lastBlock, readDialog, type Click, type Submission } from "./payload";
import { clip } from "./text";

/** What it takes to handle one click or dialog. */
export interface Handling {
  api: SlackApi;
  context: ChannelContext;
  /** Our user for the Slack user who acted, if there is one. */
  identify(): Promise<User | undefined>;
}

const FAILED = "That did not go through. Try again.";
const NOT_HERE: Refusal = { ok: false, reason: "invalid" };
/** The actions of our buttons, but for the link, which needs no handling. */
const OUR_ACTIONS = /^(yes|always|no|dialog|feedback|choice:\d+)$/;

async function findQuestion(context: ChannelContext, id: string, user: User | undefined, toDecline: boolean) {
  if (!user) return { ok: false, reason: "unknown" } as const;
  const found = await findAnswerable(context, id, user, { toDecline });
  if (!found.ok) return found;
  const note = appOnlyNote(found.question);
  return note ? refuseAnswer(found.question, note) : { ...found, user };
}

function hasDialog(question: Question): question is Question<"ask" | "form"> {
  return !isGate(question);
}

/** Runs after Slack has had its acknowledgement, so whatever goes wrong is told to the person in a message. */
export async function onClick(click: Click, handling: Handling): Promise<void> {
  const { channel_id: channel, message_ts: ts } = click.container;
  const tell = (text: string) =>
    handling.api("chat.postEphemeral", {
      channel,
      user: click.user.id,
      text: clip(text, 1000),
      parse: "none",
    });
  if (!OUR_ACTIONS.test(click.actions[0].action_id)) return;
  let user: User | undefined;
  let result: AnswerResult | undefined;
  try {
    user = await handling.identify();
    result = await actOnClick(click, user, handling);
  } catch (error) {
    await tell(FAILED);
    throw error;
  }
  // An answer that closes the question shows in its receipt.
  if (!result || (result.ok && result.question.status !== "pending")) return;
  await tell(explain(result, user));
  // Delivery is at least once, so this may be a second copy of the message, which no receipt would reach.
  if (!result.ok && result.reason === "closed" && result.question) {
    await handling.api("chat.update", { channel, ts, parse: "none", ...(await messageFor(result.question)) });
  }
}

/** `undefined` when the click decided nothing, as when it opened a dialog. */
async function actOnClick(
  click: Click,
  clicker: User | undefined,
  { api, context }: Handling,
): Promise<AnswerResult | undefined> {
  const [{ action_id: action, value: id }] = click.actions;
  const found = await findQuestion(context, id, clicker, action === "no" || action === "feedback");
  if (!found.ok) return found;
  const { question, user } = found;

  async function open(view: ModalView | undefined) {
    if (!view) return NOT_HERE;
    await api("views.open", { trigger_id: click.trigger_id, view });
  }

  switch (action) {
    case "no":
      return context.decline(id, undefined, user);
    case "yes":
    case "always":
      if (!isGate(question) || !fitsInMessage(await askedText(question))) return NOT_HERE;
      return context.answer(id, action === "always" ? { remember: true } : undefined, user);
    case "feedback":
      return open(feedbackDialog(question));
    case "dialog":
      return open(hasDialog(question) ? answerDialog(question) : undefined);
    default: {
      if (question.kind !== "ask") return NOT_HERE;
      const index = Number(action.slice("choice:".length));
      return context.answer(id, question.choices[index]?.label, user);
    }
  }
}

/** Keeps the dialog open, and so what was typed in it. */
export function keepDialogOpen({ view }: Submission, message = FAILED): object {
  return { response_action: "errors", errors: { [lastBlock(view.state.values)]: message } };
}

function replaceDialog(refusal: Refusal, user: User | undefined): object {
  return { response_action: "update", view: noticeDialog(explain(refusal, user)) };
}

/** The body of the acknowledgement. With none, Slack closes the dialog. */
export async function onSubmit({ view }: Submission, handling: Handling): Promise<object | undefined> {
  const user = await handling.identify();
  const found = await findQuestion(
    handling.context,
    view.private_metadata,
    user,
    view.callback_id === "feedback",
  );
  if (!found.ok) return replaceDialog(found, user);
  const result = await actOnDialog(view, found.question, found.user, handling.context);
  if (result.ok) return undefined;
  if (!result.issues?.length) return replaceDialog(result, user);
  return {
    response_action: "errors",
    errors: errorsByBlock(found.question, result.issues, view.state.values),
  };
}

async function actOnDialog(
  { callback_id: purpose, state: { values } }: Submission["view"],
  question: Question,
  user: User,
  context: ChannelContext,
): Promise<AnswerResult> {
  if (purpose === "feedback")
    return context.decline(question.id, values.text?.value.value ?? undefined, user);
  if (!hasDialog(question)) return NOT_HERE;
  const read = readDialog(question, values);
  return "issues" in read ? { ...NOT_HERE, ...read } : context.answer(question.id, read.answer, user);
}
