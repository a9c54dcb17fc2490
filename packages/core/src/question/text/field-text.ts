import { optionsOf } from "../fields";
import { isSecretField, SECRET_MASK } from "../secrets";
import type { FormField } from "../types";

export interface FieldChoice {
  label: string;
  value: string | boolean;
}

/** The labels of a field that is picked, in order, and the value of each. A typed field has none. */
export function fieldChoices(field: FormField): FieldChoice[] {
  if (field.type === "boolean") {
    return [
      { label: "Yes", value: true },
      { label: "No", value: false },
    ];
  }
  const choices = (optionsOf(field) ?? []).map(({ const: value, title }) => ({
    label: title || value,
    value,
  }));
  const uses = new Map<string, number>();
  for (const { label } of choices) uses.set(label, (uses.get(label) ?? 0) + 1);
  // Options that share a title are told apart by their values.
  return choices.map(({ label, value }) => ({
    label: uses.get(label) === 1 ? label : `${label} (${value})`,
    value,
  }));
}

/** A field's value as a person would say it. */
export function valueText(field: FormField, value: unknown): string {
  if (isSecretField(field)) return SECRET_MASK;
  const labels = new Map<unknown, string>(fieldChoices(field).map((choice) => [choice.value, choice.label]));
  const parts = [value].flat().map((part) => labels.get(part) ?? String(part));
  return parts.join(", ");
}

/** A date field's bounds in words, if it has any. */
export function dateRangeText(field: FormField): string | undefined {
  if (field.type !== "string" || (field.format !== "date" && field.format !== "date-time")) return undefined;
  const { min, max } = field;
  if (min && max) return `${min} to ${max}`;
  if (min) return `${min} or later`;
  if (max) return `${max} or earlier`;
}
