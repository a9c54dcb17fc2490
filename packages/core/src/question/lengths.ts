import { isRecord } from "../json";
import { inlineReferences } from "./references";
import type { Issue } from "./types";

/** An end to a schema that refers to itself. */
const DEEPEST = 32;

/**
 * The first text in `value` that is too long for a part of the JSON Schema that also has a pattern. zod runs every
 * check even after one has failed, and some patterns take seconds on a long text, so this is asked first.
 */
export function findTooLong(jsonSchema: unknown, value: unknown): Issue | undefined {
  function search(schema: unknown, part: unknown, path: Issue["path"]): Issue | undefined {
    const node = withoutNull(inlineReferences(schema, jsonSchema));
    if (!isRecord(node) || path.length > DEEPEST) return undefined;
    if (typeof part === "string") return checkLength(node, part, path);
    if (typeof part !== "object" || part === null) return undefined;

    for (const [key, child] of Object.entries(part)) {
      const step = Array.isArray(part) ? Number(key) : key;
      const issue = search(childSchema(node, step), child, [...path, step]);
      if (issue) return issue;
    }
  }
  return search(jsonSchema, value, []);
}

/** Looks through a nullable schema. Any other union is left alone, since another branch may take the text. */
function withoutNull(node: unknown): unknown {
  if (!isRecord(node) || !Array.isArray(node.anyOf)) return node;
  const branches = node.anyOf.filter((branch) => !isRecord(branch) || branch.type !== "null");
  return branches.length === 1 ? branches[0] : undefined;
}

function childSchema(
  { items, properties, additionalProperties }: Record<string, unknown>,
  step: string | number,
) {
  if (typeof step === "number") return Array.isArray(items) ? items[step] : items;
  return isRecord(properties) && Object.hasOwn(properties, step) ? properties[step] : additionalProperties;
}

function checkLength({ pattern, maxLength }: Record<string, unknown>, text: string, path: Issue["path"]) {
  // Trimmed, since the schema may trim before it measures.
  if (!pattern || typeof maxLength !== "number" || [...text.trim()].length <= maxLength) return undefined;
  return {
    path,
    code: "too_long",
    message: `Length must be at most ${maxLength}.`,
    limit: maxLength,
  } as const;
}
