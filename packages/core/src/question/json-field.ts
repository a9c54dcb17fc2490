import type { JsonObject } from "../json";
import type { FormField, QuestionSpec } from "./types";

// What no flat form can hold is typed as JSON. The field says so in JSON Schema's own keywords.

interface JsonContent {
  contentMediaType: "application/json";
  contentSchema: JsonObject;
}

export function jsonField(contentSchema: JsonObject): FormField & JsonContent {
  return {
    type: "string",
    format: "textarea",
    title: "JSON",
    description: `JSON Schema: ${JSON.stringify(contentSchema)}`,
    contentMediaType: "application/json",
    contentSchema,
  };
}

/** The name and the schema of each field that takes JSON. */
export function jsonFieldsOf(question: QuestionSpec): [string, JsonObject][] {
  if (question.kind !== "form") return [];
  return Object.entries(question.schema.properties).flatMap(([name, field]): [string, JsonObject][] => {
    const { contentMediaType, contentSchema } = field as Partial<JsonContent>;
    return contentMediaType === "application/json" && contentSchema ? [[name, contentSchema]] : [];
  });
}
