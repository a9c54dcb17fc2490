import type { Json } from "../../json";
import { optionsOf } from "../fields";
import type { FormField, Plan, Question } from "../types";
import { UNSEEN } from "./unseen";

export type Gate = Question<"checkpoint" | "approval" | "review">;

/** The labels for yes and no. */
export const gateLabels = ({ kind }: Gate): [string, string] =>
  kind === "checkpoint" ? ["Continue", "Stop"] : ["Approve", "Reject"];

/** The only raw line breaks in JSON are its own layout. */
const HIDDEN = new RegExp(`(?!\n)${UNSEEN}`, "gu");

/** JSON in which nothing hides: characters that are invisible, or that reorder others, are spelled out. */
export const showJson = (value: Json) =>
  JSON.stringify(value, null, 2).replace(HIDDEN, (char) =>
    char
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );

/** Everything that an answer covers, never cut short. */
export function questionText(question: Question): string {
  const parts = [question.text];
  if (question.kind === "approval") {
    if (question.interrupted)
      parts.push("This call was interrupted. It may have happened, or may still be running.");
    parts.push(`Tool: ${question.tool}\nInput: ${showJson(question.input)}`);
  } else if (question.kind === "review") {
    if (question.title !== question.text) parts.unshift(question.title);
    if (question.plan) parts.push(planText(question.plan, question.text));
  }
  return parts.filter(Boolean).join("\n\n");
}

function planText({ summary, phases }: Plan, said: string): string {
  const lines = phases.flatMap(({ title, tasks }, i) => [
    `Phase ${i + 1}: ${title}`,
    ...tasks.map(
      ({ id, agent, description, dependsOn }) =>
        `- [${id}] ${agent}: ${description}${dependsOn.length ? ` (after ${dependsOn.join(", ")})` : ""}`,
    ),
  ]);
  return (summary === said ? lines : [summary, ...lines]).join("\n");
}

/** The labels of a field that is picked, in order, and the value of each. */
export function fieldChoices(field: FormField): { label: string; value: string | boolean }[] {
  if (field.type === "boolean")
    return [
      { label: "Yes", value: true },
      { label: "No", value: false },
    ];
  const options = optionsOf(field) ?? [];
  const labels = options.map((option) => option.title || option.const);
  return options.map(({ const: value }, i) => {
    const label = labels[i] ?? value;
    return {
      label: labels.indexOf(label) === labels.lastIndexOf(label) ? label : `${label} (${value})`,
      value,
    };
  });
}

/** A field's value as a person would say it. */
export function valueText(field: FormField, value: unknown): string {
  const choices = fieldChoices(field);
  return [value]
    .flat()
    .map((part) => choices.find((choice) => choice.value === part)?.label ?? String(part))
    .join(", ");
}

/** One line on how a question closed, for places that have no card. */
export function receiptText(question: Question): string {
  const { kind, feedback } = question;
  const asked = kind === "ask" || kind === "form";
  switch (question.status) {
    case "pending":
      return "Waiting for an answer";
    case "answered":
      if (question.kind === "ask") return `Answered: ${[question.answer].flat().join(", ")}`;
      if (question.kind === "form") {
        const { answer, schema } = question;
        const values = Object.entries(schema.properties)
          .filter(([name]) => Object.hasOwn(answer, name))
          .map(([name, field]) => `${field.title ?? name}: ${valueText(field, answer[name])}`);
        return values.length ? `Answered: ${values.join("; ")}` : "Answered";
      }
      if (question.kind === "approval" && question.answer)
        return `Approved with changes: ${showJson(question.answer.input)}`;
      if (question.kind === "review" && question.answer) return `Approved: ${question.answer.feedback}`;
      return kind === "checkpoint" ? "Continued" : "Approved";
    case "declined":
      return `${asked ? "Skipped" : kind === "checkpoint" ? "Stopped" : "Rejected"}${feedback ? `: ${feedback}` : ""}`;
    case "timed_out":
      return "Timed out";
    case "superseded":
      return "Replied in the chat instead";
    case "cancelled":
      return "Cancelled";
  }
}
