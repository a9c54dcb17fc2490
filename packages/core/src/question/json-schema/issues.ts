import type { OutputUnit } from "@cfworker/json-schema";
import { isRecord } from "../../json";

type Path = (string | number)[];

/** Errors of these keywords say only that something inside is wrong. The errors after them say what. */
const WRAPPERS = new Set([
  "$recursiveRef",
  "$ref",
  "additionalItems",
  "additionalProperties",
  "allOf",
  "if",
  "items",
  "patternProperties",
  "prefixItems",
  "properties",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

/** In place of the validator's words, where those would puzzle a person who edits the input. */
const MESSAGES: Partial<Record<string, string>> = {
  anyOf: "Must fit at least one of the alternatives.",
  oneOf: "Must fit exactly one of the alternatives.",
  false: "Not allowed here.",
  maxProperties: "Has too many properties.",
};

/** The validator's errors as Standard Schema issues, each at the field that it is about. */
export function toIssues(errors: OutputUnit[], input: unknown): { path: Path; message: string }[] {
  return errors
    .filter(({ keyword }) => !WRAPPERS.has(keyword))
    .map(({ keyword, error, instanceLocation }) => {
      const path = pathOf(instanceLocation, input);
      const missingName = keyword === "required" ? /"(.*)"/s.exec(error)?.[1] : undefined;
      if (missingName !== undefined) return { path: [...path, missingName], message: "Required." };
      return { path, message: MESSAGES[keyword] ?? error.replace(/^Instance/, "The value") };
    });
}

/** Reads a JSON Pointer such as `#/rows/0/name`. Only the input can tell an index from a name that is a number. */
function pathOf(pointer: string, input: unknown): Path {
  const path: Path = [];
  let parent = input;
  for (const segment of pointer.split("/").slice(1)) {
    const name = decodeURI(segment).replaceAll("~1", "/").replaceAll("~0", "~");
    if (Array.isArray(parent)) {
      path.push(Number(name));
      parent = parent[Number(name)];
    } else {
      path.push(name);
      parent = isRecord(parent) ? parent[name] : undefined;
    }
  }
  return path;
}
