import { Validator, type OutputUnit, type SchemaDraft } from "@cfworker/json-schema";
import type { Schema } from "../schema";
import { toIssues } from "./issues";
import { relax } from "./relax";

/**
 * A JSON Schema as a Standard Schema. It only checks: what is approved is what its owner gets.
 *
 * The owner checks the value again, so a wrong yes costs little, while a wrong no makes a tool unusable. A value
 * therefore passes if it fits the schema either as it is written or as servers commonly mean it.
 */
export function toStandardSchema(jsonSchema: object): Schema {
  const copy = () => ({ ...jsonSchema });
  return {
    "~standard": {
      version: 1,
      vendor: "askback",
      validate(value) {
        const errors = findErrors(relax(copy()), value);
        const fits = errors.length === 0 || findErrors(jsonSchema, value, errors).length === 0;
        return fits ? { value } : { issues: toIssues(errors, value) };
      },
      jsonSchema: { input: copy, output: copy },
    },
  };
}

/** The schema of a tool's input, which is an object even where its author does not say so. */
export function inputSchemaOf(jsonSchema: object): Schema {
  return toStandardSchema({ type: "object", properties: {}, ...jsonSchema });
}

/** Gives `ifUnreadable` for a schema that cannot be applied here, such as one with a `$ref` to another document. */
function findErrors(schema: object, value: unknown, ifUnreadable: OutputUnit[] = []): OutputUnit[] {
  const stopAtFirstError = false;
  try {
    // The validator writes to the schema that it is given.
    return new Validator(structuredClone(schema), draftOf(schema), stopAtFirstError).validate(value).errors;
  } catch {
    return ifUnreadable;
  }
}

function draftOf({ $schema }: { $schema?: unknown }): SchemaDraft {
  // `relax` rewrites the bounds of draft 4, which is then read like draft 7. MCP's default is 2020-12.
  return /draft-0[467]/.test(String($schema)) ? "7" : "2020-12";
}
