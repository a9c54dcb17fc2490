import type { Button, KnownBlock } from "@slack/types";
import { assigneeText, awaitedText, nameOf, requesterText, votesText } from "../../question/text/people";
import { appOnlyNote, askedText, labelsOf, receiptText } from "../../question/text/prompt";
import type { Question } from "../../question/types";
import { answerDialog, choiceList, FEEDBACK_WORDS } from "./dialog";
import { clip, plain, sections, sizeOf } from "./text";

/** Slack refuses a message whose blocks come to about 13,000 characters. This leaves room for a receipt. */
const LARGEST_BODY = 9000;
const LARGEST_BUTTON_ROW = 3000;
const MOST_BUTTONS = 25;
/** Past this, Slack's apps cut a button's label short. */
const VISIBLE_LABEL_LENGTH = 30;

/** What stands under a pending question: perhaps some blocks, then a row of buttons. */
interface Controls {
  blocks: KnownBlock[];
  buttons: Button[];
}

/** Whether a message has room for all of a question's text, and so for all that a yes would cover. */
export function fitsInMessage(text: string): boolean {
  return text.length <= LARGEST_BODY && sizeOf(sections(text)) <= LARGEST_BODY;
}

/** The message for a question as it stands: buttons while it is pending, a receipt afterwards. */
export async function messageFor(question: Question, link?: string) {
  const text = await askedText(question);
  const ending =
    question.status === "pending" ? pendingBlocks(question, text, link) : receiptBlocks(question);
  return message(question, text, ending);
}

/** What the first message becomes when its question has gone to someone else. */
export async function retiredMessageFor(question: Question) {
  const to = question.assignee ? ` to ${assigneeText(question.assignee)}` : "";
  return message(question, await askedText(question), [
    { type: "section", text: plain(`Escalated${to}`, 300) },
  ]);
}

function message(question: Question, text: string, ending: KnownBlock[]) {
  const askers = question.agentTitles ?? question.agentPath;
  const byline = [question.header, askers.length > 0 && `Asked by ${askers.join(" › ")}`].filter(Boolean);
  const heading = [byline.join(" · "), requesterText(question)]
    .filter(Boolean)
    .map((line) => note(line, 100));
  const body: KnownBlock[] = fitsInMessage(text)
    ? sections(text)
    : [{ type: "section", text: plain(text, 1000) }, note("This is too long to show whole here.")];
  // `text` is what a notification shows.
  return { text: clip(question.text, 200), blocks: [...heading, ...body, ...ending] };
}

function pendingBlocks(question: Question, text: string, link?: string): KnownBlock[] {
  const controls = controlsFor(question, text);
  const buttons = [...controls.buttons];
  if (link) buttons.push({ ...button(question, "link", "Open in the app"), url: link });
  const progress = [votesText(question), awaitedText(question)]
    .filter(Boolean)
    .map((line) => note(line, 150));
  const blocks = [...progress, ...controls.blocks];
  if (buttons.length > 0) blocks.push({ type: "actions", elements: buttons });
  return blocks;
}

function receiptBlocks(question: Question): KnownBlock[] {
  const { closedBy, requestedBy, approvals, status } = question;
  const receipt: KnownBlock = { type: "section", text: plain(receiptText(question), 500) };
  const namesItsApprovers = approvals && status === "answered";
  if (!closedBy || namesItsApprovers) return [receipt];
  // A question records only the id of whoever closed it, but may have their name from before.
  const known = [requestedBy, ...(approvals?.by ?? [])].find((person) => person?.id === closedBy);
  return [receipt, note(`By ${nameOf(known ?? { id: closedBy })}`, 100)];
}

function note(text: string, length = 300): KnownBlock {
  return { type: "context", elements: [plain(text, length)] };
}

function button({ id }: Question, action: string, label: string): Button {
  return { type: "button", action_id: action, text: plain(label, 75), value: id };
}

function controlsFor(question: Question, text: string): Controls {
  if (appOnlyNote(question)) return { blocks: [], buttons: [] };
  switch (question.kind) {
    case "ask":
      return choiceControls(question, text) ?? dialogControls(question);
    case "form":
      return dialogControls(question);
    case "checkpoint":
    case "approval":
    case "review":
      return gateControls(question, text);
  }
}

function gateControls(question: Question, text: string): Controls {
  const [yes = "", no = "", always] = labelsOf(question);
  const refusals = [button(question, "no", no)];
  const feedback = FEEDBACK_WORDS[question.kind];
  if (feedback) refusals.push(button(question, "feedback", feedback.button));
  if (!fitsInMessage(text)) return { blocks: [note("To say yes, read it in the app.")], buttons: refusals };

  const approve = button(question, "yes", yes);
  if ("tone" in question && question.tone === "danger") approve.style = "danger";
  const approvals = always ? [approve, button(question, "always", always)] : [approve];
  return { blocks: [], buttons: [...approvals, ...refusals] };
}

/** A button for each choice, if one click can answer and there is room. */
function choiceControls(question: Question<"ask">, text: string): Controls | undefined {
  const { choices, multiple, allowFreeform } = question;
  if (multiple || choices.length === 0) return undefined;
  const list = sections(choiceList(choices, VISIBLE_LABEL_LENGTH));
  const buttons = choices.map(({ label }, index) =>
    button(question, `choice:${index}`, list.length > 0 ? `${index + 1}. ${label}` : label),
  );
  if (allowFreeform) buttons.push(button(question, "dialog", "Other…"));

  // Skip and the link take two more places.
  const buttonsFit = buttons.length + 2 <= MOST_BUTTONS && sizeOf(buttons) <= LARGEST_BUTTON_ROW;
  if (!buttonsFit || sizeOf([...sections(text), ...list]) > LARGEST_BODY) return undefined;
  return { blocks: list, buttons: [...buttons, button(question, "no", "Skip")] };
}

function dialogControls(question: Question<"ask" | "form">): Controls {
  const skip = button(question, "no", "Skip");
  if (answerDialog(question)) return { blocks: [], buttons: [button(question, "dialog", "Answer…"), skip] };
  return { blocks: [note("This is too large for Slack. Answer it in the app.")], buttons: [skip] };
}
