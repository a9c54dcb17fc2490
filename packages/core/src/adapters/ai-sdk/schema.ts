import type { StandardSchemaV1 } from "@standard-schema/spec";
import { asSchema, type FlexibleSchema } from "ai";
import { messageOf } from "../../errors";
import { inputSchemaOf } from "../../question/json-schema/validate";
import type { Schema } from "../../question/schema";

/** Any schema that the AI SDK takes, such as zod 3, zod 4 or `jsonSchema()`, as one that askback takes. */
export async function schemaOf(flexible: unknown): Promise<Schema> {
  const schema = asSchema(flexible as FlexibleSchema);
  const jsonSchema = { ...(await schema.jsonSchema) };
  const { validate } = schema;
  // The SDK checks nothing against a bare `jsonSchema()`. We do, since a person may edit the input.
  if (!validate) return inputSchemaOf(jsonSchema);

  return {
    "~standard": {
      version: 1,
      vendor: "askback",
      async validate(value) {
        const result = await validate(value);
        return result.success ? { value: result.value } : { issues: issuesOf(result.error) };
      },
      jsonSchema: { input: () => jsonSchema, output: () => jsonSchema },
    },
  };
}

/** Zod's issues are on the error, and those of other libraries are its cause. */
function issuesOf(error: unknown): StandardSchemaV1.Issue[] {
  const { issues, cause } = Object(error) as { issues?: unknown; cause?: unknown };
  const listed = issues ?? cause;
  return Array.isArray(listed) ? listed : [{ message: messageOf(error) }];
}
