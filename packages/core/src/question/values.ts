/** Nothing that a person could see: no value, or only spaces and invisible characters. */
export function isBlank(value: unknown): boolean {
  return value == null || (typeof value === "string" && !/[^\s\p{Cf}]/u.test(value));
}

/** A string with something to read in it. */
export function isText(value: unknown): value is string {
  return typeof value === "string" && !isBlank(value);
}

export function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((part) => typeof part === "string");
}
