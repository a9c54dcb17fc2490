import { isRecord, type Json } from "../../json";
import type { Usage } from "../../protocol/types";

// Compatible servers send null, or another type, in nearly every field. Everything is read through these.

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

export const textOf = (value: unknown) =>
  typeof value === "string" ? value : typeof value === "number" ? String(value) : "";

export const listOf = (value: unknown): Fields[] =>
  Array.isArray(value) ? value.filter(isRecord) : isRecord(value) ? [value] : [];

export const argumentsOf = (value: unknown) =>
  typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);

export function usageOf(value: unknown): Usage | undefined {
  if (!isRecord(value)) return undefined;
  const inputTokens = count(value.prompt_tokens ?? value.input_tokens);
  const outputTokens = count(value.completion_tokens ?? value.output_tokens);
  return inputTokens || outputTokens ? { inputTokens, outputTokens } : undefined;
}

function count(value: unknown) {
  const number = Number(textOf(value));
  return Number.isFinite(number) && number > 0 ? number : 0;
}

/** Marks what a provider wants back with the API and the model that wrote it. */
export const keep = (source: string, data: Fields) => ({ source, ...data }) as Json;

/** What `keep` stored, or nothing if another API or model wrote it: this one would refuse it. */
export const kept = (source: string, data: Json | undefined): Fields =>
  isRecord(data) && data.source === source ? data : {};
