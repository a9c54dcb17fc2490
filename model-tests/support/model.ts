import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Model } from "askback";
import { openaiModel } from "askback/openai";
import OpenAI from "openai";
import { modelWithForcedCalls, type ToolPicker } from "../../playground/server/forced-calls";

const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL = "", RECORD_TO } = process.env;

export const modelName = OPENAI_MODEL;

/** Saves each request's body and the stream that answered it. Headers are left out, since they hold the key. */
function recordingFetch(folder: string): typeof fetch {
  mkdirSync(folder, { recursive: true });
  return async (url, init) => {
    const response = await fetch(url, init);
    const name = join(folder, String(Date.now()));
    writeFileSync(`${name}.request.json`, String(init?.body));
    writeFileSync(`${name}.sse`, await response.clone().text());
    return response;
  };
}

export function clientOf(baseURL: string | undefined): OpenAI {
  return new OpenAI({
    apiKey: OPENAI_API_KEY || "none",
    baseURL: baseURL || undefined,
    fetch: RECORD_TO ? recordingFetch(RECORD_TO) : undefined,
  });
}

const client = clientOf(OPENAI_BASE_URL);

export const freeModel = openaiModel({ client, model: modelName });

export function forcedModel(pickTool: ToolPicker): Model {
  return modelWithForcedCalls({ client, model: modelName }, pickTool);
}
