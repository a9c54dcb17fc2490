import type { ModelTool } from "../../models/types";
import { FIELD_TYPES } from "./fields";

const strings = { type: "array", items: { type: "string" } };

const choice = {
  type: "object",
  properties: {
    label: { type: "string", description: "The answer, in a few words." },
    description: { type: "string" },
    recommended: { type: "boolean", description: "True for the one that you would pick." },
    preview: { type: "string", description: "Code or text that shows what this choice leads to." },
  },
  required: ["label"],
};

/**
 * One type for each key and no unions, references or strict mode, so that every provider accepts it.
 * `npm run measure:model` shows what a change here does to a real model.
 */
export const askUserTool: ModelTool = {
  name: "ask_user",
  description:
    "Ask the user a question and wait for the answer. Call it, instead of guessing or asking in your reply, when " +
    "the task lacks a fact or a decision that only the user can give. For several questions, call it several " +
    "times at once, or use fields. Do not call tools that depend on the answer in the same step.",
  parameters: {
    type: "object",
    properties: {
      question: { type: "string", description: "The question, complete in itself. Markdown is allowed." },
      header: { type: "string", description: "A word or two that name the question." },
      choices: { type: "array", description: 'Answers to pick from. Do not add "Other".', items: choice },
      multiple: { type: "boolean", description: "Whether several choices may be picked. Default false." },
      allowFreeform: {
        type: "boolean",
        description: "Whether the user may type their own answer. Default true.",
      },
      fields: {
        type: "array",
        description: "Makes a form, for several values at once. Use in place of choices.",
        items: {
          type: "object",
          properties: {
            name: { type: "string", description: "The key in the answer." },
            type: { type: "string", enum: FIELD_TYPES },
            label: { type: "string" },
            help: { type: "string" },
            required: { type: "boolean", description: "Default false." },
            default: { type: "string", description: "The value to start with." },
            min: { type: "number", description: "The least value, length of text, or number of picks." },
            max: { type: "number", description: "The greatest value, length of text, or number of picks." },
            options: { ...strings, description: "For select and multiselect." },
          },
          required: ["name", "type"],
        },
      },
    },
    required: ["question"],
  },
};
