import type { ModelTool } from "../../models/types";
import { askUserTool } from "./tool";

const HOW =
  " For a password, key or token, use a field of type secret. You get a handle in place of the value: pass it to tools as it is.";

interface FieldsSchema {
  fields: { items: { properties: { type: { enum: string[] } } } };
}

/** `ask_user` as a model is offered it where secrets can be stored encrypted. */
export function askUserToolWithSecrets(): ModelTool {
  const tool = structuredClone(askUserTool);
  const { fields } = tool.parameters.properties as unknown as FieldsSchema;
  fields.items.properties.type.enum.push("secret");
  return { ...tool, description: tool.description + HOW };
}
