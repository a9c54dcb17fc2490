import { mapStrings } from "../json";
import type { ModelMessage, ModelRequest } from "../models/types";

/** Mends what providers refuse, whichever tool, person or earlier model it came from. */
export function toValidRequest({ instructions, messages, tools }: ModelRequest): ModelRequest {
  const valid: ModelMessage[] = [];
  for (const message of messages) {
    // Some providers refuse a user message straight after a tool result.
    if (message.role === "user" && valid.at(-1)?.role === "tool") {
      valid.push({ role: "assistant", text: "Understood.", toolCalls: [] });
    }
    valid.push(wellFormedMessage(message));
  }
  return { ...mapStrings({ instructions, tools }, wellFormed), messages: valid };
}

/** Half an emoji, as `slice` leaves one, has no form in UTF-8. */
const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, "\uFFFD");

/** In JSON text: an escaped pair of surrogates, an escaped half of one, or any other escape. */
const ESCAPE = /\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\./gi;

/** A provider parses a call's arguments, so half an emoji must not hide there as an escape. */
const wellFormedJson = (json: string) => json.replace(ESCAPE, (escape, half) => (half ? "\uFFFD" : escape));

function wellFormedMessage(message: ModelMessage): ModelMessage {
  const mended = mapStrings(message, wellFormed);
  if (mended.role !== "assistant") return mended;
  for (const call of mended.toolCalls) call.arguments = wellFormedJson(call.arguments);
  return mended;
}
