import { isRecord } from "../json";
import { parseWith, type Schema } from "../question/schema";
import type { Issue, Question } from "../question/types";
import { definitionOf, findAgent, type Definition } from "../run/definition";

/** Checks an edited input while the question is still open, so that the person can mend it. */
export async function checkEdit(agents: Definition[], question: Question, value: unknown): Promise<Issue[]> {
  const isEdit = isRecord(value) && "input" in value;
  if (question.kind !== "approval" || !question.editable || !isEdit) return [];
  const schema = await schemaFor(agents, question);
  const parsed = schema && (await parseWith(schema, structuredClone(value.input)));
  return parsed?.issues ?? [];
}

async function schemaFor(agents: Definition[], question: Question<"approval">): Promise<Schema | undefined> {
  if (!question.inputSchema) return undefined;
  const own = agentAt(agents, question.agentPath)?.inputSchemaOf?.(question.tool);
  if (own) return own;
  // Only its code knows the agents of a custom workflow; then the stored JSON Schema stands in for the tool's.
  const { fromJsonSchema } = await import("../question/from-json-schema");
  return fromJsonSchema(question.inputSchema);
}

function agentAt(agents: Definition[], [name, ...inner]: string[]): Definition | undefined {
  const agent = findAgent(agents, name);
  return inner.length ? agentAt(agent?.children?.map(definitionOf) ?? [], inner) : agent;
}
