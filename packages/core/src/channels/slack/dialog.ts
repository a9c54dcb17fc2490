import type { InputBlock, KnownBlock, ModalView, PlainTextOption } from "@slack/types";
import { dateRangeText, fieldChoices } from "../../question/text/field-text";
import { onOneLine, prefixLines } from "../../question/text/visible";
import type { Choice, FormField, Question, QuestionKind } from "../../question/types";
import { escape, plain, sections, sizeOf } from "./text";

type Element = InputBlock["element"];
type ShownChoice = Omit<Choice, "value">;

// Slack's limits.
const MOST_BLOCKS = 100;
const LARGEST_VIEW = 240_000;
const MOST_MENU_OPTIONS = 100;
const MOST_CHECKBOXES = 10;
const TITLE_LENGTH = 24;
const OPTION_LENGTH = 75;
const LABEL_LENGTH = 2000;
const TEXT_LENGTH = 3000;

const LONG_TEXT = { type: "plain_text_input", multiline: true } as const;

/** The kinds that can be refused with feedback, and the words for that. */
export const FEEDBACK_WORDS: Partial<Record<QuestionKind, { button: string; title: string }>> = {
  approval: { button: "Reject with feedback", title: "Reject" },
  review: { button: "Request changes", title: "Request changes" },
};

/** The choices written out, where their controls cannot show all of them. Otherwise empty. */
export function choiceList(choices: ShownChoice[], labelLength: number): string {
  const needsRoom = ({ label, description, preview }: ShownChoice) =>
    description || preview || escape(label).length > labelLength;
  if (!choices.some(needsRoom)) return "";
  const entries = choices.map(({ label, description, preview }, index) => {
    const line = `${index + 1}. ${onOneLine(description ? `${label}: ${description}` : label)}`;
    return preview ? `${line}\n${prefixLines("> ", preview)}` : line;
  });
  return entries.join("\n");
}

/** The dialog for an `ask` or a form, or `undefined` when it would be past Slack's limits. */
export function answerDialog(question: Question<"ask" | "form">): ModalView | undefined {
  const inputs = question.kind === "form" ? formBlocks(question) : askBlocks(question);
  const blocks = [...sections(question.text), ...inputs];
  const view = modal("answer", question, question.header ?? "Question", blocks);
  return blocks.length <= MOST_BLOCKS && sizeOf(view) <= LARGEST_VIEW ? view : undefined;
}

/** `undefined` for a kind that takes no feedback. */
export function feedbackDialog(question: Question): ModalView | undefined {
  const words = FEEDBACK_WORDS[question.kind];
  if (!words) return undefined;
  return modal("feedback", question, words.title, [
    { type: "section", text: plain(question.text, 1000) },
    input("text", "Feedback", LONG_TEXT, { optional: false }),
  ]);
}

/** Takes the place of a dialog that can no longer be sent. */
export function noticeDialog(text: string): ModalView {
  return {
    type: "modal",
    title: plain("Question", TITLE_LENGTH),
    blocks: [{ type: "section", text: plain(text, TEXT_LENGTH) }],
  };
}

function modal(
  purpose: "answer" | "feedback",
  { id }: Question,
  title: string,
  blocks: KnownBlock[],
): ModalView {
  return {
    type: "modal",
    callback_id: purpose,
    private_metadata: id,
    title: plain(title, TITLE_LENGTH),
    submit: plain("Send", TITLE_LENGTH),
    blocks,
  };
}

function input(id: string, label: string, element: Element, { optional }: { optional: boolean }): InputBlock {
  return {
    type: "input",
    block_id: id,
    label: plain(label, LABEL_LENGTH),
    optional,
    element: { ...element, action_id: "value" },
  };
}

function askBlocks({ choices, multiple, allowFreeform }: Question<"ask">): KnownBlock[] {
  if (choices.length === 0) return [input("text", "Your answer", LONG_TEXT, { optional: false })];
  const marked = choices.map((choice) =>
    choice.recommended ? { ...choice, label: `${choice.label} (recommended)` } : choice,
  );
  const { list, element } = picker(marked, multiple, []);
  const blocks = [
    ...list,
    input("pick", multiple ? "Pick any" : "Pick one", element, { optional: allowFreeform }),
  ];
  return allowFreeform
    ? [...blocks, input("text", "Your own answer", LONG_TEXT, { optional: true })]
    : blocks;
}

function formBlocks({ schema: { properties, required = [] } }: Question<"form">): KnownBlock[] {
  return Object.entries(properties).flatMap(([name, field], index) => {
    const choices = fieldChoices(field);
    const defaults = [field.default].flat();
    const preselected = choices.flatMap(({ value }, position) => (defaults.includes(value) ? position : []));
    const { list, element } =
      choices.length > 0
        ? picker(choices, field.type === "array", preselected)
        : { list: [], element: typedElement(field) };

    const block = input(`field:${index}`, field.title ?? name, element, {
      optional: !required.includes(name),
    });
    const hint = [field.description, dateRangeText(field)].filter(Boolean).join("\n");
    return [...list, hint ? { ...block, hint: plain(hint, LABEL_LENGTH) } : block];
  });
}

function typedElement(field: FormField): Element {
  const format = field.type === "string" ? field.format : undefined;
  const preset = field.default === undefined ? undefined : String(field.default);
  if (format === "date") return { type: "datepicker", initial_date: preset };
  // The picker knows the person's time zone, which the server does not.
  if (format === "date-time") {
    const seconds = preset ? Math.floor(Date.parse(preset) / 1000) : undefined;
    return { type: "datetimepicker", initial_date_time: seconds };
  }
  // Slack's own number input reads the person's way of writing numbers.
  if (field.type === "number" || field.type === "integer") {
    return { type: "number_input", is_decimal_allowed: field.type === "number", initial_value: preset };
  }
  const initial_value = preset && preset.length <= TEXT_LENGTH ? preset : undefined;
  return { type: "plain_text_input", multiline: format === "textarea", initial_value };
}

/** An option's value is its position, since a label may be longer than Slack allows. */
function picker(choices: ShownChoice[], multiple: boolean, preselected: number[]) {
  const list = sections(choiceList(choices, OPTION_LENGTH));
  const options = choices.map(({ label }, index): PlainTextOption => ({
    text: plain(list.length > 0 ? `${index + 1}. ${label}` : label, OPTION_LENGTH),
    value: String(index),
  }));
  const initial = options.filter((_option, index) => preselected.includes(index));
  return { list, element: pickerElement(options, initial, multiple) };
}

function pickerElement(options: PlainTextOption[], initial: PlainTextOption[], multiple: boolean): Element {
  // Radio buttons cannot be cleared once clicked, so a single pick is always a menu.
  if (!multiple) return { type: "static_select", ...menuOf(options), initial_option: initial[0] };
  // Slack refuses an empty list here.
  const initial_options = initial.length > 0 ? initial : undefined;
  if (options.length <= MOST_CHECKBOXES) return { type: "checkboxes", options, initial_options };
  return { type: "multi_static_select", ...menuOf(options), initial_options };
}

/** A menu holds more options when they are in groups. */
function menuOf(options: PlainTextOption[]) {
  if (options.length <= MOST_MENU_OPTIONS) return { options };
  const groups = [];
  for (let start = 0; start < options.length; start += MOST_MENU_OPTIONS) {
    const group = options.slice(start, start + MOST_MENU_OPTIONS);
    groups.push({ label: plain(`${start + 1} to ${start + group.length}`, OPTION_LENGTH), options: group });
  }
  return { option_groups: groups };
}
