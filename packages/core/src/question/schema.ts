import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { messageOf } from "../errors";
import type { JsonObject } from "../json";
import { findTooLong } from "./lengths";
import type { Issue } from "./types";

/** A zod schema (4.2 or later), or any other Standard Schema that can give its JSON Schema. */
export type Schema<Output = unknown> = StandardSchemaV1<unknown, Output> &
  StandardJSONSchemaV1<unknown, Output>;

/** For each library, how to leave open what JSON Schema cannot say, such as a coerced date or a trim. */
const LENIENT: Record<string, Record<string, unknown>> = {
  zod: { unrepresentable: "any" },
  valibot: { errorMode: "ignore" },
  arktype: { fallback: ({ base }: { base: unknown }) => base },
};

/** For each library, how to get a schema that can give its JSON Schema. */
const REMEDIES: Record<string, string> = {
  zod: 'Make it with "zod" 4.2 or later, not "zod/mini" or "zod/v3".',
  valibot: 'Wrap it in toStandardJsonSchema from "@valibot/to-json-schema".',
  arktype: 'Make it with "arktype" 2.1.28 or later.',
};

/** What a schema accepts. Throws a TypeError that names the remedy if the schema cannot say. */
export function jsonSchemaOf(
  schema: StandardJSONSchemaV1,
  { target = "draft-07", libraryOptions }: Partial<StandardJSONSchemaV1.Options> = {},
): JsonObject {
  const standard = (schema as Partial<StandardJSONSchemaV1> | undefined)?.["~standard"];
  if (!standard) {
    throw new TypeError("That is not a schema. Use zod, Valibot, ArkType or another Standard Schema.");
  }
  const { vendor, jsonSchema } = standard;
  if (!jsonSchema) {
    const remedy =
      REMEDIES[vendor] ?? `Use a version or a wrapper of "${vendor}" that has Standard JSON Schema.`;
    throw new TypeError(`The schema cannot give its JSON Schema. ${remedy}`);
  }
  const { $schema, ...json } = jsonSchema.input({
    target,
    libraryOptions: { ...LENIENT[vendor], ...libraryOptions },
  });
  return json as JsonObject;
}

export type Parsed<T> = { value: T; issues?: undefined } | { issues: Issue[] };

/** Gives the message for what a schema threw. */
export type OnThrow = (error: unknown) => string;

/** A refinement or a transform that throws gives an issue too. */
export async function parseWith<T>(
  schema: Schema<T>,
  input: unknown,
  onThrow: OnThrow = messageOf,
): Promise<Parsed<T>> {
  let result;
  try {
    result = await schema["~standard"].validate(input);
  } catch (error) {
    return { issues: [{ path: [], code: "invalid", message: onThrow(error) }] };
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

/** As `parseWith`, for an app's schema, whose patterns may be slow on a text that is too long anyway. */
export async function parseLengthsFirst<T>(
  schema: Schema<T>,
  input: unknown,
  onThrow?: OnThrow,
): Promise<Parsed<T>> {
  const tooLong = findTooLong(jsonSchemaOf(schema), input);
  return tooLong ? { issues: [tooLong] } : parseWith(schema, input, onThrow);
}

export const describeIssues = (issues: Issue[]) =>
  issues
    .slice(0, 10)
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message))
    .join("; ");
