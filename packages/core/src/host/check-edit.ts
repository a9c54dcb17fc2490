import { isRecord } from "../json";
import type { Schema } from "../question/schema";
import { parseWith } from "../question/schema";
import type { Issue, Question } from "../question/types";
import { definitionOf, type Definition } from "../run/definition";

function findAgent(agents: Definition[], [name, ...rest]: string[]): Definition | undefined {
  const agent = agents.find((candidate) => candidate.name === name);
  return rest.length ? findAgent(agent?.children?.map(definitionOf) ?? [], rest) : agent;
}

/** Checks an edited input while the question is still open, so that the person can mend it. */
export async function checkEdit(agents: Definition[], question: Question, value: unknown): Promise<Issue[]> {
  if (question.kind !== "approval" || !question.inputSchema || !isRecord(value) || !("input" in value))
    return [];
  // Only its code knows the agents of a custom workflow; then the stored JSON Schema stands in for the tool's.
  const schema: Schema | undefined =
    findAgent(agents, question.agentPath)?.options?.tools?.[question.tool]?.input ??
    (await import("../question/from-json-schema")).fromJsonSchema(question.inputSchema);
  return (schema && (await parseWith(schema, structuredClone(value.input))).issues) ?? [];
}
