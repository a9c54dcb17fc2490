import { Validator, type OutputUnit, type SchemaDraft } from "@cfworker/json-schema";
import { isRecord } from "../../../json";
import type { Schema } from "../../../question/schema";
import { toIssues } from "./issues";
import { relax } from "./relax";

/**
 * A tool's JSON Schema as a Standard Schema. It only checks: what is approved is what the server gets.
 *
 * The server checks the input again, so a wrong yes costs little, while a wrong no makes the tool unusable. Input
 * therefore passes if it fits the schema either as it is written or as servers commonly mean it.
 */
export function inputSchemaOf(jsonSchema: object): Schema {
  const advertised = () => ({ type: "object", properties: {}, ...jsonSchema });
  return {
    "~standard": {
      version: 1,
      vendor: "askback",
      validate(value) {
        if (!isRecord(value)) return { issues: [{ message: "Expected an object." }] };
        const errors = findErrors(relax(advertised()), value);
        const fits = errors.length === 0 || findErrors(advertised(), value, errors).length === 0;
        return fits ? { value } : { issues: toIssues(errors, value) };
      },
      jsonSchema: { input: advertised, output: advertised },
    },
  };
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
