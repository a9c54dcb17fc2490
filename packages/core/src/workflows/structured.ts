import { runAgent } from "../agent/loop";
import type { AgentOptions, Tool } from "../agent/types";
import { parseJson } from "../json";
import type { Schema } from "../question/schema";
import { describeIssues, parseWith } from "../question/schema";
import { asAgent, type Agent } from "../run/definition";

export interface ReplyFormat<T> {
  /** A tool call carries the reply, because every provider and both OpenAI APIs support those alike. */
  tool: string;
  description: string;
  schema: Schema<T>;
}

/** Finds a JSON object in words or in a code fence. */
export async function readJson<T>(
  schema: Schema<T>,
  text: string,
): Promise<{ value: T } | { fault: string }> {
  const json = parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  if (json === undefined) return { fault: "The reply holds no JSON object." };
  const parsed = await parseWith(schema, json);
  return parsed.issues ? { fault: describeIssues(parsed.issues) } : parsed;
}

/** An agent whose text is the JSON of a valid value. The loop sends a bad one back, three times at most. */
export function structuredAgent<T>(
  options: AgentOptions,
  { tool, description, schema }: ReplyFormat<T>,
): Agent {
  const carrier: Tool<T> = { description, input: schema, readOnly: true, execute: (value) => value };
  const withCarrier = { ...options, tools: { ...options.tools, [tool]: carrier } };
  async function fromText(text: string) {
    const read = await readJson(schema, text);
    return "value" in read
      ? { json: JSON.stringify(read.value) }
      : { fault: `${read.fault} Reply by calling ${tool}.` };
  }
  return asAgent(options, {
    execute: (scope, input) => runAgent(scope, withCarrier, input, { tool, fromText }),
  });
}

/** An agent whose words are for the workflow, and are not shown. Its questions are. */
export function quietAgent(options: AgentOptions): Agent {
  const fromText = async (text: string) => ({ json: text });
  return asAgent(options, { execute: (scope, input) => runAgent(scope, options, input, { fromText }) });
}
