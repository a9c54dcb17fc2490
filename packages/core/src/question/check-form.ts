import { isRecord } from "../json";
import { checkField } from "./check-field";
import { isTimeZone } from "./dates";
import { optionsOf } from "./fields";
import { expectedFault, refuse, REQUIRED, type CheckedAnswer } from "./issues";
import type { FormField, FormSchema, FormValues, Issue } from "./types";
import { isBlank } from "./values";

export interface CheckOptions {
  /** The IANA zone of whoever answers. A name that this runtime does not know is ignored. */
  timeZone?: string;
}

export function checkForm(
  { schema }: { schema: FormSchema },
  value: unknown,
  options: CheckOptions = {},
): CheckedAnswer {
  if (!isRecord(value)) return refuse(expectedFault("invalid_type", "object"));
  const { properties, required = [] } = schema;
  const timeZone = isTimeZone(options.timeZone) ? options.timeZone : undefined;
  const issues: Issue[] = [];
  const values = new Map<string, unknown>();
  let hasDateTime = false;

  for (const [name, field] of Object.entries(properties)) {
    // A field that is left out takes its default. One that was emptied stays empty.
    const entered = tidyValue(field, Object.hasOwn(value, name) ? value[name] : field.default);
    const fault = isBlank(entered) ? REQUIRED : checkField(field, entered, timeZone);
    if (!fault) {
      values.set(name, entered);
      hasDateTime ||= field.type === "string" && field.format === "date-time";
    } else if (required.includes(name) || !isEmpty(field, entered)) {
      issues.push({ path: [name], ...fault });
    }
  }
  for (const name of Object.keys(value)) {
    if (Object.hasOwn(properties, name)) continue;
    issues.push({ path: [name], code: "unknown_field", message: "No such field." });
  }

  if (issues.length > 0) return { ok: false, issues };
  const answer = Object.fromEntries(values) as FormValues;
  return hasDateTime && timeZone ? { ok: true, answer, timeZone } : { ok: true, answer };
}

function tidyValue(field: FormField, value: unknown): unknown {
  if (Array.isArray(value)) return [...new Set(value)];
  return typeof value === "string" && !optionsOf(field) ? value.trim() : value;
}

function isEmpty(field: FormField, value: unknown): boolean {
  return isBlank(value) || (field.type === "array" && Array.isArray(value) && value.length === 0);
}
