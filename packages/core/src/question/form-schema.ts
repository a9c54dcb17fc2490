import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { messageOf } from "../errors";
import { isRecord, toJson } from "../json";
import { checkField, compilePattern } from "./check-field";
import { compareDates, isDateTime, isDay } from "./dates";
import { optionsOf, readProperty } from "./fields";
import { inlineReferences } from "./references";
import { isSecretField } from "./secrets";
import type { FormField, FormSchema } from "./types";
import { isBlank } from "./values";

const NUMBER_BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
const BOUNDS: Record<FormField["type"], string[]> = {
  string: ["minLength", "maxLength"],
  number: NUMBER_BOUNDS,
  integer: NUMBER_BOUNDS,
  boolean: [],
  array: ["minItems", "maxItems"],
};
const ALL_BOUNDS = new Set(Object.values(BOUNDS).flat());

const NOT_A_FIELD =
  "is not text, a number, a boolean, or one or several of a list of strings. Flatten it, or ask for it separately";
const NO_ROOM = "has bounds that no value fits. Check its min and max";

/** The form for a JSON Schema or a zod object. Throws a TypeError when no answer could be given to it. */
export function readFormSchema(schema: unknown): FormSchema {
  const given = jsonSchemaFrom(schema);
  // A schema with a name of its own is only a reference to its definition.
  const root = inlineReferences(given, given);
  if (!isRecord(root) || !isRecord(root.properties)) {
    throw new TypeError('A form\'s schema must be a zod object, or { type: "object", properties }.');
  }

  const requiredNames = [root.required ?? []].flat();
  const fields = new Map<string, FormField>();
  const required: string[] = [];
  for (const [name, property] of Object.entries(root.properties)) {
    const read = readProperty(inlineReferences(property, given));
    if (!read) throw cannotAsk(name, NOT_A_FIELD);
    fields.set(name, askableField(name, read.field));
    if (!read.isNullable && requiredNames.includes(name)) required.push(name);
  }

  const missing = Array.isArray(root.required) && root.required.find((name: string) => !fields.has(name));
  if (missing) {
    throw new TypeError(`The form requires "${missing}", which is not among its properties. Add it.`);
  }
  const form: FormSchema = { type: "object", properties: Object.fromEntries(fields) };
  return required.length > 0 ? { ...form, required } : form;
}

function cannotAsk(name: string, fault: string): TypeError {
  return new TypeError(`The form cannot be asked: field "${name}" ${fault}.`);
}

function jsonSchemaFrom(schema: unknown): unknown {
  const standard = (schema as Partial<StandardJSONSchemaV1> | null | undefined)?.["~standard"];
  if (!standard) return toJson(schema);
  if (!standard.jsonSchema) {
    throw new TypeError(
      "This schema cannot give its JSON Schema. Use zod 4.2 or later, or pass JSON Schema.",
    );
  }
  try {
    return toJson(standard.jsonSchema.input({ target: "draft-2020-12" }));
  } catch (cause) {
    const message = `The form cannot be asked: ${messageOf(cause)}. For a date, use z.iso.date().`;
    throw new TypeError(message, { cause });
  }
}

/** The field as it is stored. Throws when nothing could be entered in it. */
function askableField(name: string, given: FormField): FormField {
  const field = withOwnBounds(given);
  const fault = textFault(field) ?? secretFault(field) ?? boundsFault(field) ?? patternFault(field);
  if (fault) throw cannotAsk(name, fault);

  // Nobody could guess the one text that fits, so it is offered.
  if (field.type === "string" && typeof field.const === "string") field.enum = [field.const];
  // A default that does not fit would make an untouched form invalid.
  if (isBlank(field.default) || checkField(field, field.default)) delete field.default;
  return field;
}

/** JSON Schema ignores a bound that is meant for another type. */
function withOwnBounds(field: FormField): FormField {
  const applies = (key: string) => !ALL_BOUNDS.has(key) || BOUNDS[field.type].includes(key);
  return Object.fromEntries(Object.entries(field).filter(([key]) => applies(key))) as FormField;
}

function textFault(field: FormField): string | undefined {
  const options = optionsOf(field);
  const shown: unknown[] = [field.title, field.description, ...(options ?? []).map(({ title }) => title)];
  if (shown.some((text) => text !== undefined && typeof text !== "string")) {
    return "has a title or description that is not text";
  }
  if (options?.every((option) => isBlank(option.const))) return "has only blank options";
}

/** A secret that could not be masked is refused, since the asker counts on the mask. */
function secretFault(field: FormField): string | undefined {
  if (!isSecretField(field)) return undefined;
  if (field.type !== "string") return "is a password, so its type must be string";
  if (optionsOf(field) || field.const !== undefined) {
    return "is a password, so it cannot list its values. Check the value in your own code";
  }
}

function patternFault(field: FormField): string | undefined {
  try {
    if (field.type === "string" && field.pattern) compilePattern(field.pattern);
  } catch {
    return "has a pattern that is not a regular expression";
  }
}

function boundsFault(field: FormField): string | undefined {
  for (const [key, value] of Object.entries(field)) {
    if (ALL_BOUNDS.has(key) && !Number.isFinite(value)) return `has a ${key} that is not a number`;
  }
  if (field.type === "string" && (field.format === "date" || field.format === "date-time")) {
    const { min, max, format } = field;
    const isBound = (bound: unknown) =>
      typeof bound === "string" && (isDay(bound) || (format === "date-time" && isDateTime(bound)));
    if (![min, max].every((bound) => bound === undefined || isBound(bound))) {
      const examples = format === "date" ? "2027-04-03" : "2027-04-03 or 2027-04-03T09:00:00Z";
      return `has a min or max that is not a date. Write it like ${examples}`;
    }
    if (min && max && compareDates(min, max) > 0) return NO_ROOM;
  }
  return hasRoom(field) ? undefined : NO_ROOM;
}

/** Whether any value lies between the field's bounds. */
function hasRoom(field: FormField): boolean {
  switch (field.type) {
    case "boolean":
      return true;
    case "string":
      return Math.max(field.minLength ?? 0, 1) <= (field.maxLength ?? Infinity);
    case "array":
      return (field.minItems ?? 0) <= Math.min(field.maxItems ?? Infinity, optionsOf(field)?.length ?? 0);
    case "number":
    case "integer": {
      const { minimum = -Infinity, maximum = Infinity } = field;
      const { exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = field;
      if (field.multipleOf === 0) return false;
      if (field.type === "number") {
        const isBelowUpperBounds = minimum <= maximum && minimum < exclusiveMaximum;
        return isBelowUpperBounds && exclusiveMinimum < Math.min(maximum, exclusiveMaximum);
      }
      const lowest = Math.max(Math.ceil(minimum), Math.floor(exclusiveMinimum) + 1);
      return lowest <= maximum && lowest < exclusiveMaximum;
    }
  }
}
