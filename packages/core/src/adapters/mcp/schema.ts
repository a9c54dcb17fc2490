import * as z from "zod";
import type { Schema } from "../../question/schema";

/** A tool's JSON Schema as a Standard Schema. It only checks: what is approved is what the server gets. */
export function inputSchemaOf(jsonSchema: object): Schema {
  const advertised = () => ({ type: "object", properties: {}, ...jsonSchema });
  const checker = checkerOf(advertised());
  return {
    "~standard": {
      version: 1,
      vendor: "askback",
      validate(value) {
        const { error } = checker.safeParse(value);
        return error ? { issues: error.issues } : { value };
      },
      jsonSchema: { input: advertised, output: advertised },
    },
  };
}

function checkerOf(jsonSchema: object): z.ZodType {
  // JSON Schema takes a format as a hint, where zod would refuse values that the server accepts.
  const text = JSON.stringify(jsonSchema, (key, value: unknown) =>
    key === "format" && typeof value === "string" ? undefined : value,
  );
  try {
    return z.fromJSONSchema(JSON.parse(text) as z.core.JSONSchema.JSONSchema);
  } catch {
    // zod cannot express every schema. The server checks the input in any case.
    return z.looseObject({});
  }
}
