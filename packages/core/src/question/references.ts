import { isRecord } from "../json";

/** Deep enough for any field, and an end to a schema that refers to itself. */
const DEEPEST = 8;

/**
 * A node of a JSON Schema with its `$ref` and `allOf` merged into it. zod and Pydantic write those for a named
 * schema, and zod for a string with several patterns. An object's properties are left as they are.
 */
export function inlineReferences(node: unknown, root: unknown, depth = 0): unknown {
  if (!isRecord(node) || depth > DEEPEST) return node;
  const inline = (part: unknown) => inlineReferences(part, root, depth + 1);
  const { $ref, allOf, ...own } = node;
  const borrowed = [resolvePointer($ref, root), allOf].flat().map(inline);
  const parts = [...borrowed, own].filter(isRecord);

  const merged: Record<string, unknown> = Object.fromEntries(parts.flatMap((part) => Object.entries(part)));
  const patterns = parts.map(({ pattern }) => pattern).filter(Boolean);
  // One lookahead for each, since a field has a single pattern and all of them must match.
  if (patterns.length > 1) merged.pattern = `^${patterns.map((one) => `(?=[^]*?(?:${one}))`).join("")}`;
  if (merged.items) merged.items = inline(merged.items);
  if (Array.isArray(merged.anyOf)) merged.anyOf = merged.anyOf.map(inline);
  if (Array.isArray(merged.oneOf)) merged.oneOf = merged.oneOf.map(inline);
  return merged;
}

/** Follows a pointer such as `#/$defs/Size`. */
function resolvePointer(pointer: unknown, root: unknown): unknown {
  if (typeof pointer !== "string") return undefined;
  let node = root;
  for (const segment of pointer.split("/").slice(1)) {
    const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
    node = isRecord(node) ? node[key] : undefined;
  }
  return node;
}
