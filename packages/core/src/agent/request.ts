import { mapStrings, type Json } from "../json";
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

/** A copy. It goes member by member, since every message of a long chat comes through here for each request. */
function wellFormedMessage(message: ModelMessage): ModelMessage {
  const text = wellFormed(message.text);
  if (message.role !== "assistant") return { ...message, text };
  const toolCalls = message.toolCalls.map((call) =>
    withOwnProviderData({ ...call, arguments: wellFormedJson(wellFormed(call.arguments)) }),
  );
  return withOwnProviderData({ ...message, text, toolCalls });
}

function withOwnProviderData<T extends { providerData?: Json }>(copy: T): T {
  if (copy.providerData !== undefined) copy.providerData = mapStrings(copy.providerData, wellFormed);
  return copy;
}
