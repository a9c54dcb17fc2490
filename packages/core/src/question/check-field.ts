import { compareDates, isDateTime, isDay } from "./dates";
import { optionsOf } from "./fields";
import { expectedFault, NOT_LISTED, type Fault } from "./issues";
import { isSecretField } from "./secrets";
import type { FormField, IssueCode } from "./types";
import { isStringList } from "./values";

type FieldOf<Type> = FormField & { type: Type };

/** Words joined by single dots, an @, and a domain with at least one dot. Any script will do. */
const EMAIL =
  /^[^\s@.,;:<>()[\]\\"]+(\.[^\s@.,;:<>()[\]\\"]+)*@((?!-)[\p{L}\p{M}\p{N}-]+(?<!-)\.)+[\p{L}\p{M}\p{N}-]+$/u;
const LONGEST_EMAIL = 254;
const URI = /^[a-z][a-z\d+.-]*:\/*[^\s/]\S*$/i;

const FORMATS = new Map<string | undefined, (text: string) => boolean>([
  ["email", (text) => text.length <= LONGEST_EMAIL && EMAIL.test(text)],
  ["uri", (text) => URI.test(text)],
  ["date", isDay],
  ["date-time", isDateTime],
]);

/** What is wrong with a value that is not blank, if anything. */
export function checkField(field: FormField, value: unknown, timeZone?: string): Fault | undefined {
  if (!hasType(field, value)) return expectedFault("invalid_type", field.type);

  const options = optionsOf(field);
  const isListed = (part: unknown) => options?.some((option) => option.const === part);
  if (options && ![value].flat().every(isListed)) return NOT_LISTED;
  if (field.const != null && field.const !== value) {
    return expectedFault("invalid", isSecretField(field) ? "another value" : String(field.const));
  }

  switch (field.type) {
    case "string":
      return checkText(field, value as string, timeZone);
    case "number":
    case "integer":
      return checkNumber(field, value as number);
    case "array":
      return checkCount(field, (value as string[]).length);
    case "boolean":
      return undefined;
  }
}

/** Throws a SyntaxError for a pattern that is not a regular expression. */
export function compilePattern(pattern: string): RegExp {
  // The `u` flag refuses escapes that are common in schemas, such as `\_`, so it is set only where needed.
  const needsUnicode = /\\[pu]\{/i.test(pattern);
  return new RegExp(pattern, needsUnicode ? "u" : "");
}

function hasType({ type }: FormField, value: unknown): boolean {
  if (type === "number" || type === "integer") return Number.isFinite(value);
  return type === "array" ? isStringList(value) : typeof value === type;
}

function pastLimit(code: IssueCode, words: string, limit: number): Fault {
  return { code, message: `${words} ${limit}.`, limit };
}

function checkText(field: FieldOf<"string">, text: string, timeZone?: string): Fault | undefined {
  const { minLength = 0, maxLength = Infinity, format, pattern } = field;
  // Lengths come first, because some patterns take seconds on a long text. JSON Schema counts code points.
  const { length } = [...text];
  if (length < minLength) return pastLimit("too_short", "Length must be at least", minLength);
  if (length > maxLength) return pastLimit("too_long", "Length must be at most", maxLength);

  const fitsFormat = FORMATS.get(format);
  if (format && fitsFormat && !fitsFormat(text)) return expectedFault("invalid_format", format);
  if (pattern && !compilePattern(pattern).test(text)) {
    return expectedFault("invalid_format", format && fitsFormat ? format : pattern);
  }
  return format === "date" || format === "date-time" ? checkDate(field, text, timeZone) : undefined;
}

function checkDate({ min, max }: FieldOf<"string">, date: string, timeZone?: string): Fault | undefined {
  if (min && compareDates(date, min, timeZone) < 0) {
    return { code: "invalid", message: `Must be ${min} or later.`, earliest: min };
  }
  if (max && compareDates(date, max, timeZone) > 0) {
    return { code: "invalid", message: `Must be ${max} or earlier.`, latest: max };
  }
}

function checkNumber(field: FieldOf<"number" | "integer">, value: number): Fault | undefined {
  const { minimum = -Infinity, maximum = Infinity, multipleOf } = field;
  const { exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = field;
  if (field.type === "integer" && !Number.isSafeInteger(value))
    return expectedFault("not_integer", "integer");
  if (value < minimum) return pastLimit("too_small", "Must be at least", minimum);
  if (value > maximum) return pastLimit("too_big", "Must be at most", maximum);
  if (value <= exclusiveMinimum) return pastLimit("too_small", "Must be more than", exclusiveMinimum);
  if (value >= exclusiveMaximum) return pastLimit("too_big", "Must be less than", exclusiveMaximum);
  // Rounded, since 19.99 / 0.01 is not quite 1999 in floating point.
  if (multipleOf && !Number.isInteger(Number((value / multipleOf).toPrecision(15)))) {
    return pastLimit("invalid", "Must be a multiple of", multipleOf);
  }
}

function checkCount({ minItems = 0, maxItems = Infinity }: FieldOf<"array">, count: number) {
  if (count < minItems) return pastLimit("too_few", "Pick at least", minItems);
  if (count > maxItems) return pastLimit("too_many", "Pick at most", maxItems);
}
