import { toJson, type Json } from "../json";
import { describeIssues, parseLengthsFirst } from "../question/schema";
import type { Steps } from "../run/steps";
import type { Tool } from "./types";

/** What a tool's schema made of some JSON, and how that is shown. */
export interface Input {
  value: unknown;
  shown: Json;
}

export interface NamedTool {
  name: string;
  tool: Tool;
}

export async function readInput(
  steps: Steps,
  { name, tool }: NamedTool,
  json: Json,
): Promise<Input | { fault: string }> {
  // A copy, since a schema may hand its input on to the tool, which may change it.
  const parsed = await steps.callApp(`the schema of "${name}"`, () =>
    parseLengthsFirst(tool.input, structuredClone(json)),
  );
  if (parsed.issues) return { fault: describeIssues(parsed.issues) };
  try {
    return { value: parsed.value, shown: toJson(parsed.value) ?? null };
  } catch {
    // A schema may make what JSON cannot hold, such as a bigint.
    return { value: parsed.value, shown: json };
  }
}
