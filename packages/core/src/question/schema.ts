import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { messageOf } from "../errors";
import type { JsonObject } from "../json";
import type { Issue } from "./types";

/** A zod schema (4.2 or later), or any other Standard Schema that can give its JSON Schema. */
export type Schema<Output = unknown> = StandardSchemaV1<unknown, Output> &
  StandardJSONSchemaV1<unknown, Output>;

/** What a schema accepts. Types that JSON Schema cannot say, such as a coerced date, are left open. */
export function jsonSchemaOf(schema: StandardJSONSchemaV1): JsonObject {
  const convert = (schema as Partial<StandardJSONSchemaV1> | undefined)?.["~standard"]?.jsonSchema;
  if (!convert) {
    throw new TypeError(
      'The schema cannot give its JSON Schema. Make it with "zod" 4.2 or later, not "zod/mini".',
    );
  }
  const json = { ...convert.input({ target: "draft-07", libraryOptions: { unrepresentable: "any" } }) };
  delete json.$schema;
  return json as JsonObject;
}

export type Parsed<T> = { value: T; issues?: undefined } | { issues: Issue[] };

/** A refinement or a transform that throws gives an issue too. */
export async function parseWith<T>(schema: Schema<T>, input: unknown): Promise<Parsed<T>> {
  let result;
  try {
    result = await schema["~standard"].validate(input);
  } catch (error) {
    return { issues: [{ path: [], code: "invalid", message: messageOf(error) }] };
  }
  if (!result.issues) return { value: result.value };
  return {
    issues: result.issues.map(({ message, path = [] }) => ({
      code: "invalid",
      message,
      path: path.map((part) => {
        const key = typeof part === "object" ? part.key : part;
        return typeof key === "number" ? key : String(key);
      }),
    })),
  };
}

export const describeIssues = (issues: Issue[]) =>
  issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message))
    .join("; ");
