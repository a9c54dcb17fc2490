import type { Button, KnownBlock } from "@slack/types";
import { gateLabels, questionText, receiptText } from "../../question/text/prompt";
import type { Question } from "../../question/types";
import { answerDialog, choiceList } from "./dialog";
import { clip, plain, sections, weigh } from "./text";

/** Slack refuses a message whose blocks come to about 13,000 characters. This leaves room for a receipt. */
const BODY_WEIGHT = 9000;
const ACTIONS_WEIGHT = 3000;
const BUTTONS = 25;
/** Past this, Slack's apps cut a button's label short. */
const BUTTON_LENGTH = 30;

/** Whether the message shows everything that a yes would cover. */
export const isShownWhole = (question: Question) => weigh(sections(questionText(question))) <= BODY_WEIGHT;

const note = (text: string, size = 300): KnownBlock => ({ type: "context", elements: [plain(text, size)] });

/** The message for a question as it stands: buttons while it is pending, a receipt afterwards. */
export function messageFor(question: Question, link?: string): { text: string; blocks: KnownBlock[] } {
  const text = questionText(question);
  const blocks: KnownBlock[] = isShownWhole(question)
    ? sections(text)
    : [{ type: "section", text: plain(text, 1000) }, note("This is too long to show whole here.")];
  if (question.agentPath.length) blocks.unshift(note(`Asked by ${question.agentPath.join(" › ")}`, 100));

  if (question.status === "pending") blocks.push(...controls(question, link));
  else {
    blocks.push({ type: "section", text: plain(receiptText(question), 500) });
    if (question.closedBy) blocks.push(note(`By ${question.closedBy}`, 100));
  }
  // `text` is what a notification shows.
  return { text: clip(question.text, 200), blocks };
}

function controls(question: Question, link: string | undefined): KnownBlock[] {
  const button = (action_id: string, label: string): Button => ({
    type: "button",
    action_id,
    text: plain(label, 75),
    value: question.id,
  });
  const row = (...buttons: Button[]): KnownBlock => ({
    type: "actions",
    elements: link ? [...buttons, { ...button("link", "Open in the app"), url: link }] : buttons,
  });

  if (question.kind !== "ask" && question.kind !== "form") {
    const [yes, no] = gateLabels(question);
    const refusals = [button("no", no)];
    if (question.kind !== "checkpoint")
      refusals.push(
        button("feedback", question.kind === "review" ? "Request changes" : "Reject with feedback"),
      );
    return isShownWhole(question)
      ? [row(button("yes", yes), ...refusals)]
      : [note(`To ${yes.toLowerCase()}, read it in the app.`), row(...refusals)];
  }

  const skip = button("no", "Skip");
  if (question.kind === "ask" && question.choices.length && !question.multiple) {
    const { choices, allowFreeform } = question;
    const list = sections(choiceList(choices, BUTTON_LENGTH));
    const buttons = choices.map(({ label }, i) =>
      button(`choice:${i}`, list.length ? `${i + 1}. ${label}` : label),
    );
    if (allowFreeform) buttons.push(button("dialog", "Other…"));
    const fits =
      buttons.length + 2 <= BUTTONS &&
      weigh(buttons) <= ACTIONS_WEIGHT &&
      weigh([...sections(question.text), ...list]) <= BODY_WEIGHT;
    if (fits) return [...list, row(...buttons, skip)];
  }
  return answerDialog(question)
    ? [row(button("dialog", "Answer…"), skip)]
    : [note("This is too large for Slack. Answer it in the app."), row(skip)];
}
