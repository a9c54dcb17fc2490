import { isRecord, parseJson } from "../json";
import { parseKeepingDigits } from "../numbers";
import { jsonFieldsOf } from "../question/json-field";
import { describeIssues, parseLengthsFirst, type Schema } from "../question/schema";
import type { Issue, Question } from "../question/types";
import { definitionOf, findAgent, type Definition } from "../run/definition";
import { toPublicError } from "../run/public-error";
import type { RunSession } from "../run/session";

/** The checks that may be async. They run while the question is still open, so that the person can mend it. */
export async function checkAgainstSchemas(
  session: RunSession,
  question: Question,
  answer: unknown,
): Promise<Issue[]> {
  if (!isRecord(answer)) return [];
  if (question.kind === "approval" && question.editable && "input" in answer) {
    return checkEdit(session, question, answer.input);
  }
  const issues: Issue[] = [];
  for (const [name, schema] of jsonFieldsOf(question)) {
    const typed = answer[name];
    const message = typeof typed === "string" && typed.trim() ? await faultOfJson(typed, schema) : undefined;
    if (message) issues.push({ path: [name], code: "invalid", message, verbatim: true });
  }
  return issues;
}

const TOO_MANY_DIGITS = "This number has too many digits to be kept exactly.";

async function checkEdit(
  session: RunSession,
  question: Question<"approval">,
  input: unknown,
): Promise<Issue[]> {
  const [rounded] = parseKeepingDigits(JSON.stringify(input ?? null)).rounded;
  if (rounded) return [{ path: rounded, code: "invalid", message: TOO_MANY_DIGITS, verbatim: true }];
  if (!question.inputSchema) return [];
  // Only its code knows the agents of a custom workflow; then the stored JSON Schema stands in for the tool's.
  const own = agentAt(session.runtime.agents, question.agentPath)?.inputSchemaOf?.(question.tool);
  const schema = own ?? (await fromJsonSchema(question.inputSchema));
  const parsed = await parseLengthsFirst(schema, structuredClone(input), (error) => {
    session.report(error, "tool");
    return toPublicError(session, error).message;
  });
  return parsed.issues ?? [];
}

async function faultOfJson(text: string, jsonSchema: object): Promise<string | undefined> {
  if (parseJson(text) === undefined) return "This is not valid JSON. Text needs double quotes around it.";
  const { value, rounded } = parseKeepingDigits(text);
  if (rounded.length) return TOO_MANY_DIGITS;
  const { issues } = await parseLengthsFirst(await fromJsonSchema(jsonSchema), value);
  return issues && describeIssues(issues);
}

/** The validator is loaded only when it is needed, since a browser may run this. */
async function fromJsonSchema(jsonSchema: object): Promise<Schema> {
  const { toStandardSchema } = await import("../question/json-schema/validate");
  return toStandardSchema(jsonSchema);
}

function agentAt(agents: Definition[], [name, ...inner]: string[]): Definition | undefined {
  const agent = findAgent(agents, name);
  return inner.length ? agentAt(agent?.children?.map(definitionOf) ?? [], inner) : agent;
}
