import { parseJson } from "../json";
import type { Agent } from "../protocol/agent";
import { describeIssues, parseWith, type Schema } from "../question/schema";
import { asAgent, type ReplyFormat } from "../run/definition";
import { runAgent } from "./loop";
import { withoutOptionalNulls } from "./output/nulls";
import type { AgentDefinition, Tool } from "./types";

/** Finds a JSON object in words or in a code fence. */
export async function readJson<T>(
  schema: Schema<T>,
  text: string,
): Promise<{ value: T } | { fault: string }> {
  const json = parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  if (json === undefined) return { fault: "The reply holds no JSON object." };
  const parsed = await parseWith(schema, withoutOptionalNulls(json, schema));
  return parsed.issues ? { fault: describeIssues(parsed.issues) } : parsed;
}

/** An agent whose text is the JSON of a valid value. The loop sends a bad one back, three times at most. */
export function structuredAgent(options: AgentDefinition, { tool, description, schema }: ReplyFormat): Agent {
  const carrier: Tool = { description, input: schema, readOnly: true, execute: (value) => value };
  const own = options.tools;
  const tools: AgentDefinition["tools"] =
    typeof own === "function"
      ? async (run) => ({ ...(await own(run)), [tool]: carrier })
      : { ...own, [tool]: carrier };
  const withCarrier = { ...options, tools };
  async function fromText(text: string) {
    const read = await readJson(schema, text);
    return "value" in read
      ? { text: JSON.stringify(read.value) }
      : { fault: `${read.fault} Reply by calling ${tool}.` };
  }
  return asAgent(options, {
    execute: (steps, input) => runAgent(steps, withCarrier, input, { tool, fromText }),
  });
}

/** An agent whose words are for the workflow, and are not shown. Its questions are. */
export function quietAgent(options: AgentDefinition): Agent {
  const fromText = async (text: string) => ({ text });
  return asAgent(options, { execute: (steps, input) => runAgent(steps, options, input, { fromText }) });
}
