import type { InputBlock, KnownBlock, ModalView, PlainTextOption } from "@slack/types";
import { fieldChoices } from "../../question/text/prompt";
import type { Choice, FormField, Question } from "../../question/types";
import { escape, plain, sections, weigh } from "./text";

type Shown = Omit<Choice, "value">;

const VIEW_BLOCKS = 100;
const VIEW_WEIGHT = 240_000;
const MENU_OPTIONS = 100;
const OPTION_LENGTH = 75;
const INPUT_LENGTH = 3000;

/** The choices written out, where their controls cannot show all of them. Otherwise empty. */
export function choiceList(choices: Shown[], room: number): string {
  if (!choices.some(({ label, description }) => description || escape(label).length > room)) return "";
  return choices
    .map(({ label, description }, i) => `${i + 1}. ${label}${description ? `: ${description}` : ""}`)
    .join("\n");
}

/** The dialog for an `ask` or a form, or `undefined` when it would be past Slack's limits. */
export function answerDialog(question: Question<"ask" | "form">): ModalView | undefined {
  const blocks: KnownBlock[] = sections(question.text);
  if (question.kind === "form") {
    const { properties, required = [] } = question.schema;
    for (const [i, [name, field]] of Object.entries(properties).entries())
      blocks.push(...fieldBlocks(`field:${i}`, name, field, !required.includes(name)));
  } else {
    const { choices, multiple, allowFreeform } = question;
    if (choices.length) {
      const { list, element } = picker(choices, multiple, []);
      blocks.push(...list, input("pick", multiple ? "Pick any" : "Pick one", element, allowFreeform));
    }
    if (allowFreeform)
      blocks.push(
        input("text", choices.length ? "Your own answer" : "Your answer", LONG_TEXT, choices.length > 0),
      );
  }
  const view = modal("answer", question, "Question", "Send", blocks);
  return blocks.length <= VIEW_BLOCKS && weigh(view) <= VIEW_WEIGHT ? view : undefined;
}

export function feedbackDialog(question: Question): ModalView {
  return modal("feedback", question, question.kind === "review" ? "Request changes" : "Reject", "Send", [
    { type: "section", text: plain(question.text, 1000) },
    input("text", "Feedback", LONG_TEXT, false),
  ]);
}

/** Takes the place of a dialog that can no longer be sent. */
export function noticeDialog(text: string): ModalView {
  return {
    type: "modal",
    title: plain("Question", 24),
    blocks: [{ type: "section", text: plain(text, 3000) }],
  };
}

const LONG_TEXT = { type: "plain_text_input", multiline: true } as const;

function modal(
  callback_id: string,
  { id }: Question,
  title: string,
  submit: string,
  blocks: KnownBlock[],
): ModalView {
  return {
    type: "modal",
    callback_id,
    private_metadata: id,
    title: plain(title, 24),
    submit: plain(submit, 24),
    blocks,
  };
}

function input(
  block_id: string,
  label: string,
  element: InputBlock["element"],
  optional: boolean,
): InputBlock {
  return {
    type: "input",
    block_id,
    label: plain(label, 2000),
    optional,
    element: { ...element, action_id: "value" },
  };
}

function fieldBlocks(id: string, name: string, field: FormField, optional: boolean): KnownBlock[] {
  const choices = fieldChoices(field);
  const preset = choices.flatMap(({ value }, i) => ([field.default].flat().includes(value) ? [i] : []));
  const { list, element } = choices.length
    ? picker(choices, field.type === "array", preset)
    : { list: [], element: typedElement(field) };
  const block = input(id, field.title ?? name, element, optional);
  return [...list, field.description ? { ...block, hint: plain(field.description, 2000) } : block];
}

function typedElement(field: FormField): InputBlock["element"] {
  const format = field.type === "string" ? field.format : undefined;
  const preset = field.default === undefined ? undefined : String(field.default);
  if (format === "date") return { type: "datepicker", initial_date: preset };
  // The picker knows the person's time zone, which the server does not.
  if (format === "date-time")
    return {
      type: "datetimepicker",
      initial_date_time: preset ? Math.floor(Date.parse(preset) / 1000) : undefined,
    };
  // Slack's own number input reads the person's way of writing numbers.
  if (field.type === "number" || field.type === "integer")
    return { type: "number_input", is_decimal_allowed: field.type === "number", initial_value: preset };
  const initial_value = preset && preset.length <= INPUT_LENGTH ? preset : undefined;
  return { type: "plain_text_input", multiline: format === "textarea", initial_value };
}

/** An option's value is its position, since a label may be longer than Slack allows. */
function picker(choices: Shown[], several: boolean, preset: number[]) {
  const list = sections(choiceList(choices, OPTION_LENGTH));
  const options = choices.map(({ label }, i): PlainTextOption => ({
    text: plain(list.length ? `${i + 1}. ${label}` : label, OPTION_LENGTH),
    value: String(i),
  }));
  const initial = options.filter((_option, i) => preset.includes(i));
  const many = initial.length ? { initial_options: initial } : {};
  const one = { initial_option: initial[0] };
  const groups = Array.from({ length: Math.ceil(options.length / MENU_OPTIONS) }, (_group, i) => {
    const part = options.slice(i * MENU_OPTIONS, (i + 1) * MENU_OPTIONS);
    return {
      label: plain(`${i * MENU_OPTIONS + 1} to ${i * MENU_OPTIONS + part.length}`, OPTION_LENGTH),
      options: part,
    };
  });
  const menu = groups.length > 1 ? { option_groups: groups } : { options };
  // Radio buttons cannot be cleared once clicked, so a single pick is always a menu.
  const element: InputBlock["element"] = !several
    ? { type: "static_select", ...menu, ...one }
    : options.length <= 10
      ? { type: "checkboxes", options, ...many }
      : { type: "multi_static_select", ...menu, ...many };
  return { list, element };
}
