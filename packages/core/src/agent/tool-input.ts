import { toJson, type Json } from "../json";
import { describeIssues, parseLengthsFirst, type OnThrow } from "../question/schema";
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

/** For the reading that decides a call. A schema is the tool's code, so its throw is treated like the tool's. */
export function readInput(steps: Steps, tool: NamedTool, json: Json): Promise<Input | { fault: string }> {
  return tryInput(steps, tool, json, (error) => {
    steps.report(error, "tool");
    return steps.publicMessage(error);
  });
}

/** For finding out how a schema behaves. It may get what no caller sent, so a throw is nobody's fault. */
export async function tryInput(
  steps: Steps,
  { name, tool }: NamedTool,
  json: Json,
  onThrow?: OnThrow,
): Promise<Input | { fault: string }> {
  // A copy, since a schema may hand its input on to the tool, which may change it.
  const parsed = await steps.callApp(`the schema of "${name}"`, () =>
    parseLengthsFirst(tool.input, structuredClone(json), onThrow),
  );
  if (parsed.issues) return { fault: describeIssues(parsed.issues) };
  try {
    return { value: parsed.value, shown: toJson(parsed.value) ?? null };
  } catch {
    // A schema may make what JSON cannot hold, such as a bigint.
    return { value: parsed.value, shown: json };
  }
}
