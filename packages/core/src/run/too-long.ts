import { AskbackError } from "../errors";
import type { Json } from "../json";
import { REPLY_TOO_LONG, type ChatLimits } from "../limits";
import type { Outcome } from "../log/records";
import { NOT_JSON, type Turn } from "../log/shapes";
import type { Transaction } from "../log/transaction";
import { CUT_MARK, cutText, lengthOf, shorten, startOf } from "./shorten";

// What becomes of a reply or a result that passes its limit. Only what is new comes here, never what is stored.

/**
 * How much of it a model gets. The chat keeps all that the limit allows, but that is more than most models can
 * read, and every later request of the chat would be refused.
 */
const EXCERPT_LENGTH = 50_000;

export function lengthOfTurn({ text, calls, providerData }: Turn): number {
  let length = text.length + lengthOf(providerData);
  for (const call of calls) length += call.name.length + call.arguments.length + lengthOf(call.providerData);
  return length;
}

/** What is recorded in place of a reply that passed `limits.replyLength`. */
export function tooLongTurn(text: string, { replyLength }: ChatLimits): Turn {
  return {
    text: (startOf(text, Math.min(replyLength, EXCERPT_LENGTH)) + CUT_MARK).trimStart(),
    calls: [],
    correction: `${REPLY_TOO_LONG}: it passed ${replyLength} characters, with its reasoning and calls. It was cut off, and none of its calls was run. Give a much shorter one.`,
  };
}

/** The text that an agent ends with. A reply that was let through is never cut here. */
export function cutAgentText(text: string, { replyLength, resultLength }: ChatLimits): string {
  const limit = Math.max(replyLength, resultLength);
  // A text that was cut before is longer by its mark, and must not get a second one.
  return text.length > limit + CUT_MARK.length ? cutText(text, limit) : text;
}

/** A tool's outcome within the limit. Give it one whose secrets are hidden, since half a secret is not found. */
export function cutOutcome(outcome: Outcome, { resultLength }: ChatLimits): Outcome {
  const excerptLength = Math.min(resultLength, EXCERPT_LENGTH);
  if ("error" in outcome) {
    const { error } = outcome;
    if (error.message.length <= resultLength) return outcome;
    return { error: { ...error, message: cutText(error.message, excerptLength) } };
  }
  const { value = null, told } = outcome;
  const isValueTooLong = lengthOf(value) > resultLength;
  const isToldTooLong = told === undefined ? isValueTooLong : told.length > resultLength;
  if (!isValueTooLong && !isToldTooLong) return outcome;
  return {
    value: shorten(value, resultLength),
    told: isToldTooLong ? excerptOf(told ?? value, excerptLength) : told,
  };
}

function excerptOf(result: Json, length: number): string {
  const part = shorten(result, length);
  const note = `The call succeeded, but its result of ${lengthOf(result)} characters is too long, so only a part follows: long texts and lists were cut. Do not repeat the call as it was. If you need more, ask for less at a time.`;
  return `${note}\n\n${typeof part === "string" ? part : JSON.stringify(part)}`;
}

export function noticeCutResult(tx: Transaction, itemId: string): void {
  const text = "A tool's result was too long to keep whole, so part of it was cut.";
  tx.notice("truncated", text, `${itemId}/cut`);
}

/** Code relies on a step's value, so it gets an error rather than a part that looks whole. */
export function checkResultLength(value: Json | undefined, { resultLength }: ChatLimits): void {
  const length = lengthOf(value);
  if (length <= resultLength) return;
  const message = `It ran, but its result of ${length} characters is too long to keep. Store it elsewhere and return a reference, or raise limits.resultLength from ${resultLength}.`;
  throw new AskbackError(NOT_JSON, message);
}
