import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { askUserTool as definition } from "../../agent/ask-user/tool";
import { isRecord } from "../../json";

/** It names none of the AI SDK's types, so that it fits both versions. */
interface AskUserTool {
  description: string;
  inputSchema: StandardSchemaV1 & StandardJSONSchemaV1;
  toModelOutput(result: { output: unknown }): { type: "text"; value: string };
}

/**
 * The `ask_user` tool for a `streamText` route whose page has `useChatQuestions`. It has no `execute`, so the
 * stream ends at the call and the browser gives the result.
 */
export function askUserTool(): AskUserTool {
  // The SDK changes the schema that it is given.
  const jsonSchema = () => structuredClone(definition.parameters);
  return {
    description: definition.description,
    inputSchema: {
      "~standard": {
        version: 1,
        vendor: "askback",
        // The browser reads the arguments, forgives what it can, and tells the model about the rest.
        validate: (value) => ({ value }),
        jsonSchema: { input: jsonSchema, output: jsonSchema },
      },
    },
    toModelOutput({ output }) {
      const text = isRecord(output) ? output.text : output;
      return { type: "text", value: typeof text === "string" ? text : JSON.stringify(output ?? null) };
    },
  };
}
