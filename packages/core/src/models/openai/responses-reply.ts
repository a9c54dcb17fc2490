import { brokenStream, providerAwaitsApproval, ProviderError } from "../provider/errors";
import { CUT_OFF, type Listeners } from "../provider/messages";
import { argumentsOf, fieldsOf, keep, listOf, textOf, usageOf, type Fields } from "../provider/read";
import type { ModelRequest } from "../types";
import type { ReplyReader } from "./api";

/** Calls to OpenAI's own kinds of tool, which it leaves to the app to run. */
const APP_RUN_CALLS = [
  "computer_call",
  "local_shell_call",
  "shell_call",
  "apply_patch_call",
  "custom_tool_call",
];

const wordsOf = ({ content }: Fields) =>
  textOf(content) ||
  listOf(content)
    .map((part) => textOf(part.text) || textOf(part.refusal))
    .join("");

export function responsesReader(
  _request: ModelRequest,
  source: string,
  { onText, onReasoning, onArguments }: Listeners,
): ReplyReader {
  let slots: { index: unknown; item: Fields }[] = [];
  let text = "";
  let response: Fields | undefined;
  let hasReasoned = false;
  let startsParagraph = false;

  function reason(piece: string) {
    if (!piece) return;
    onReasoning?.(hasReasoned && startsParagraph ? `\n\n${piece}` : piece);
    hasReasoned = true;
    startsParagraph = false;
  }

  /**
   * The item that an event is about. Some servers repeat the index, some change the id at each event, and
   * llama.cpp gives a call neither, only its `call_id`.
   */
  function itemAt(index: unknown, id: unknown, type: unknown) {
    const alike = slots.filter((slot) => slot.item.type === type);
    const atIndex = alike.filter((slot) => index == null || slot.index === index);
    const named = (slot: { item: Fields }) => Boolean(id) && (slot.item.id || slot.item.call_id) === id;
    return (atIndex.findLast(named) ?? alike.findLast(named) ?? atIndex.at(-1))?.item;
  }

  function update(index: unknown, item: Fields) {
    const known = itemAt(index, item.id || item.call_id, item.type);
    const another =
      known?.status === "completed" && (known.call_id ?? known.id) !== (item.call_id ?? item.id);
    if (!known || another) slots.push({ index, item: { status: "completed", ...item } });
    else Object.assign(known, { status: "completed" }, filled(item));
  }

  function end(final: Fields, status: string) {
    response = { status, ...filled(final) };
    if (response.error || /failed|cancelled/.test(`${status} ${textOf(response.status)}`)) {
      throw { error: response.error ?? "The response failed." };
    }
    // The final list is the surest, but some servers leave it, or parts of it, empty.
    const output = listOf(final.output);
    if (output.length >= slots.length) {
      slots = output.map((item, index) => {
        const known = output.length === slots.length ? slots[index]?.item : undefined;
        return { index, item: { ...(known?.type === item.type && known), ...filled(item) } };
      });
    }
    return true;
  }

  return {
    read(event) {
      switch (event.type) {
        case "response.output_text.delta":
        case "response.refusal.delta": {
          const piece = textOf(event.delta);
          text += piece;
          onText(piece);
          return false;
        }
        case "response.reasoning_summary_part.added":
          startsParagraph = true;
          return false;
        case "response.reasoning_summary_text.delta":
        case "response.reasoning_text.delta":
          reason(textOf(event.delta));
          return false;
        case "response.output_item.added":
          slots.push({ index: event.output_index, item: { ...fieldsOf(event.item), status: "in_progress" } });
          return false;
        case "response.output_item.done":
          update(event.output_index, fieldsOf(event.item));
          return false;
        case "response.function_call_arguments.delta":
        case "response.function_call_arguments.done": {
          onArguments?.(argumentsOf(event.delta));
          const call = itemAt(event.output_index, event.item_id, "function_call");
          if (call)
            call.arguments = event.arguments || argumentsOf(call.arguments) + argumentsOf(event.delta);
          return false;
        }
        case "response.completed":
        case "response.incomplete":
        case "response.failed":
          return end(fieldsOf(event.response), event.type.slice("response.".length));
        default:
          return event.object === "response" && end(event, "completed");
      }
    },
    finish() {
      if (!response) throw brokenStream();
      const truncated = response.status === "incomplete";
      const items = slots.map((slot) => slot.item).filter(isFirstOfItsCall);
      refuseUnanswerable(items);
      if (!hasReasoned) reason(reasoningOf(items));
      const whole = items.flatMap((item) => (item.type === "message" ? wordsOf(item) : [])).join("");
      if (whole.length > text.length && whole.startsWith(text)) {
        onText(whole.slice(text.length));
        text = whole;
      }
      // Ollama never finishes a message that calls follow. Left empty, it would keep the reasoning from going back.
      const unfinished = whole ? undefined : items.findLast((item) => item.type === "message");
      if (unfinished) unfinished.content = text;
      const usage = usageOf(response.usage);
      const plain = items.every(
        ({ type, phase }) => type === "function_call" || (type === "message" && !phase),
      );
      return {
        text,
        toolCalls: items
          .filter((item) => item.type === "function_call")
          .map((call) => {
            const input = argumentsOf(call.arguments);
            const blank = truncated || call.status === "incomplete" ? CUT_OFF : "{}";
            return { name: textOf(call.name), arguments: input.trim() ? input : blank };
          }),
        ...(usage && { usage }),
        ...(truncated && { truncated }),
        ...(!plain && { providerData: keep(source, { items: items.map(outline) }) }),
      };
    },
  };
}

/** For a server that gives its reasoning only whole. */
function reasoningOf(items: Fields[]): string {
  return items
    .filter((item) => item.type === "reasoning")
    .flatMap((item) => [...listOf(item.summary), ...listOf(item.content)])
    .map((part) => textOf(part.text))
    .join("\n\n");
}

/** These items wait for an answer that askback has no way to give. The run would end with nothing shown. */
function refuseUnanswerable(items: Fields[]) {
  const types = items.map((item) => textOf(item.type));
  if (types.includes("mcp_approval_request")) throw providerAwaitsApproval();
  const unanswered = types.find((type) => APP_RUN_CALLS.includes(type) && !types.includes(`${type}_output`));
  if (!unanswered) return;
  const message =
    `The model made a ${unanswered}, which askback cannot run. ` +
    "Remove that tool from openaiModel's tools, and give the agent a tool of its own for the job.";
  throw new ProviderError(message, { code: "provider_request" });
}

/** A call that came twice must not run twice. */
const isFirstOfItsCall = (item: Fields, at: number, items: Fields[]) =>
  !item.call_id ||
  at ===
    items.findIndex(
      ({ call_id, name, arguments: input }) =>
        call_id === item.call_id && name === item.name && argumentsOf(input) === argumentsOf(item.arguments),
    );

const filled = (fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null && value !== ""));

/** Text and calls are in the history already, so only their place and their ids are kept. */
function outline(item: Fields): Fields {
  const { type, id, call_id, phase, status, ...rest } = item;
  if (type === "function_call") return filled({ type, id, call_id });
  if (type === "message") return filled({ type, id, phase, length: wordsOf(item).length });
  return type === "reasoning" ? filled({ type, id, summary: [], ...rest }) : item;
}
