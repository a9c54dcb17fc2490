import { isRecord } from "../../json";
import { defaultApprovalText } from "../default-text";
import { inlineReferences } from "../references";
import type { GateAppearance, Plan, Question } from "../types";
import { isText } from "../values";
import { meansNo } from "./reply";
import { onOneLine, prefixLines, showHidden, showJson } from "./visible";

// How approvals and reviews read as text. Each function gives paragraphs; an empty one is left out.

export const ALWAYS_ALLOW = "Always allow";

/** A label such as "Stop" could not be told from a refusal once it is typed or spoken. */
export function approveLabelOf({ approveLabel }: GateAppearance): string {
  return approveLabel && !meansNo(approveLabel) ? approveLabel : "Approve";
}

export function approvalParagraphs(question: Question<"approval">): string[] {
  const { text, tool, title, interrupted, remember } = question;
  const toolName = title ? `${onOneLine(title)} (${tool})` : tool;
  const scope = typeof remember === "string" ? `for ${showJson(remember)}` : "with any input";
  return [
    title && text === defaultApprovalText(question) ? `Allow "${title}"?` : text,
    interrupted ? "This call was interrupted. It may have happened, or may still be running." : "",
    ...appearanceParagraphs(question),
    `Tool: ${toolName}\n${inputText(question)}`,
    remember ? `"${ALWAYS_ALLOW}" also lets this agent use ${toolName} ${scope}, in all your chats.` : "",
  ];
}

export function reviewParagraphs(question: Question<"review">): string[] {
  const { title, text, plan } = question;
  return [
    title === text ? "" : title,
    text,
    ...appearanceParagraphs(question),
    plan ? planText(plan, text) : "",
  ];
}

function appearanceParagraphs({ tone, reason }: GateAppearance): string[] {
  return [
    tone === "danger" ? "Caution: this may be hard to undo." : "",
    reason ? `Reason:\n${showHidden(prefixLines("> ", reason))}` : "",
  ];
}

/** The whole input: under the schema's titles where it has any, and otherwise as JSON. */
function inputText({ input, inputSchema }: Question<"approval">): string {
  const schema = inlineReferences(inputSchema, inputSchema);
  const properties = isRecord(schema) && isRecord(schema.properties) ? schema.properties : {};
  const titleOf = (key: string) => {
    const property = inlineReferences(properties[key], inputSchema);
    return isRecord(property) && isText(property.title) ? property.title : undefined;
  };
  if (!isRecord(input) || !Object.keys(input).some(titleOf)) return `Input: ${showJson(input)}`;

  // A key with no title is quoted, since a model may have made it up to look like one.
  const lines = Object.entries(input).map(
    ([key, value]) => `${titleOf(key) ?? showJson(key)}: ${showJson(value)}`,
  );
  return `Input:\n${prefixLines("  ", lines.join("\n"))}`;
}

function planText({ summary, phases }: Plan, questionText: string): string {
  const lines = summary === questionText ? [] : [summary];
  for (const [index, { title, tasks }] of phases.entries()) {
    lines.push(`Phase ${index + 1}: ${title}`);
    for (const { id, agent, description, dependsOn } of tasks) {
      const after = dependsOn.length > 0 ? ` (after ${dependsOn.join(", ")})` : "";
      lines.push(`- [${id}] ${agent}: ${description}${after}`);
    }
  }
  return lines.join("\n");
}
