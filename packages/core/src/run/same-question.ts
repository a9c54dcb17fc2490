import { isSameJson } from "../json";
import { secretFieldsOf } from "../question/secrets";
import type { FormField, Question, QuestionSpec } from "../question/types";

/** How a question is presented. A change to these changes nothing that the person agreed to. */
const PRESENTATION = ["header", "meta", "tone", "approveLabel", "remember", "editable", "inputSchema"];

/** When and where it waits. These too change nothing that was agreed to. */
const TIMING = ["remindAfterMs", "escalate", "background"];

/** Who may say yes. These are compared even where only the recorded question has them. */
const APPROVERS = ["assignee", "approvals", "selfApproval"];

/** Whether a yes to the recorded question covers what would be asked now. */
export function showsSame(recorded: Question, spec: QuestionSpec): boolean {
  // An approval's title only names its tool, while a review's is part of what was agreed to.
  const ignored = [...PRESENTATION, ...TIMING, ...(spec.kind === "approval" ? ["title"] : [])];
  const keys = [...Object.keys(spec), ...APPROVERS].filter((key) => !ignored.includes(key));
  const valuesOf = (source: object) => keys.map((key) => (source as Record<string, unknown>)[key]);
  const was = valuesOf(recorded);
  return isSameJson(was, valuesOf(spec)) || isSameJson(was, valuesOf(asInFormat1(spec, recorded)));
}

/** Format 1 knew neither a choice's newer members nor password fields, and an upgrade must not ask again. */
function asInFormat1(spec: QuestionSpec, recorded: Question): QuestionSpec {
  if (spec.kind === "ask") {
    return { ...spec, choices: spec.choices.map(({ label, description }) => ({ label, description })) };
  }
  if (spec.kind !== "form" || recorded.kind !== "form") return spec;
  const properties = { ...spec.schema.properties };
  for (const name of secretFieldsOf(spec)) {
    const was = recorded.schema.properties[name]?.default;
    properties[name] = { ...properties[name], format: undefined, default: was } as FormField;
  }
  return { ...spec, schema: { ...spec.schema, properties } };
}
