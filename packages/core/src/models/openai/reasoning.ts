import { isRecord } from "../../json";
import { listOf, textOf, type Fields } from "../provider/read";

/** Joins fragments of a signed value. One that is repeated whole stays as it is. */
export function mergeSigned(before: unknown, part: unknown): unknown {
  if (typeof before === "string" && typeof part === "string") return before === part ? before : before + part;
  if (!isRecord(before) || !isRecord(part)) return part ?? before;
  const merged = Object.entries(part).map(([key, value]) => [key, mergeSigned(before[key], value)]);
  return { ...before, ...Object.fromEntries(merged) };
}

/** Gathers the reasoning of a Chat Completions reply in `fields`, each kind under the name that it came by. */
export function addReasoning(fields: Fields, delta: Fields) {
  if (typeof delta.reasoning_content === "string") {
    fields.reasoning_content = textOf(fields.reasoning_content) + delta.reasoning_content;
  }
  if (delta.reasoning && typeof delta.reasoning === "string") {
    fields.reasoning = textOf(fields.reasoning) + delta.reasoning;
  }
  if (isRecord(delta.extra_content)) {
    fields.extra_content = mergeSigned(fields.extra_content, delta.extra_content);
  }
  if (delta.reasoning_details) {
    for (const part of listOf(delta.reasoning_details)) {
      addDetail((fields.reasoning_details ??= []) as Fields[], part);
    }
  }
}

/** OpenRouter streams a block in pieces, signature last, and wants it back as one. */
function addDetail(blocks: Fields[], part: Fields) {
  const last = blocks.at(-1);
  const agree = (key: string) => last?.[key] == null || part[key] == null || last[key] === part[key];
  const body = part.type === "reasoning.summary" ? "summary" : "text";
  // An encrypted block is always whole, and text after a signature is not covered by that signature.
  const whole = part.type === "reasoning.encrypted" || (last?.signature && part[body]);
  if (!last || whole || !["type", "index", "id"].every(agree)) {
    blocks.push({ ...part });
    return;
  }
  for (const [key, value] of Object.entries(part)) {
    if (key === body) last[key] = textOf(last[key]) + textOf(value);
    else if (key === "signature") last[key] = mergeSigned(last[key], value);
    else last[key] ??= value;
  }
}

/** Mistral streams `content` as a list of parts, with its reasoning among them. Gives the visible text. */
export function readParts(parts: unknown, thinking: Fields): string {
  let text = "";
  for (const part of listOf(parts)) {
    if (part.type !== "thinking") text += textOf(part.text);
    else {
      thinking.text = textOf(thinking.text) + thoughtOf(part);
      if (part.signature) thinking.signature = mergeSigned(thinking.signature, part.signature);
    }
  }
  return text;
}

function thoughtOf({ thinking }: Fields): string {
  const pieces = listOf(thinking).map((piece) => textOf(piece.text));
  return textOf(thinking) + pieces.join("");
}

/** The readable reasoning in one delta. OpenRouter and vLLM send the same words under two names, so one counts. */
export function reasoningTextOf(delta: Fields): string {
  const named = textOf(delta.reasoning_content) || textOf(delta.reasoning);
  if (named) return named;
  const details = listOf(delta.reasoning_details).map((part) => textOf(part.text) || textOf(part.summary));
  return details.join("") || listOf(delta.content).map(thoughtOf).join("");
}
