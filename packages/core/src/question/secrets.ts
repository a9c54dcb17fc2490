import type { FormField, QuestionSpec } from "./types";

/** What an answer holds in place of a secret. It is the same for every secret, so it hides the length too. */
export const SECRET_MASK = "••••••••";

export function isSecretField(field: FormField): boolean {
  return (field as { format?: string }).format === "password";
}

/** The names of a form's secret fields. Any other question has none. */
export function secretFieldsOf(question: QuestionSpec): string[] {
  if (question.kind !== "form") return [];
  return Object.entries(question.schema.properties)
    .filter(([, field]) => isSecretField(field))
    .map(([name]) => name);
}
