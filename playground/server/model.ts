import { openaiModel } from "askback/openai";
import { scriptedModel } from "askback/testing";
import OpenAI from "openai";
import type { ModelFor } from "../scenarios";
import { firstCall, modelWithForcedCalls } from "./forced-calls";

const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL, FORCE_FIRST_CALL } = process.env;

const realModel = OPENAI_API_KEY || OPENAI_BASE_URL ? OPENAI_MODEL || "gpt-4.1-mini" : undefined;

/** What the page calls the real model in use, or `undefined` when the scripts play. */
export const modelName =
  realModel && FORCE_FIRST_CALL ? `${realModel} (${FORCE_FIRST_CALL} forced)` : realModel;

export function chooseModel(): ModelFor {
  if (!realModel) return (script) => scriptedModel(script, { delayMs: 25 });
  // The client insists on a key, which a local server such as Ollama ignores.
  const client = new OpenAI({ apiKey: OPENAI_API_KEY || "none", baseURL: OPENAI_BASE_URL || undefined });
  const options = { client, model: realModel };
  const model = FORCE_FIRST_CALL
    ? modelWithForcedCalls(options, firstCall(FORCE_FIRST_CALL))
    : openaiModel(options);
  return () => model;
}
