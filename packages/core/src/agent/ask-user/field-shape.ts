import { isRecord } from "../../json";
import { isDateTime } from "../../question/dates";
import { readField } from "../../question/text/typed";
import type { Choice, FormField } from "../../question/types";
import { CHOICE_KEYS, readChoices } from "./choices";
import { ArgumentError, pick, toBoolean, toNumber, toText, unpack } from "./loose";

export interface Limits {
  choices: number;
  fields: number;
  /** Whether the model may ask for a field of type `secret`. @default false */
  secrets?: boolean;
}

/** The types of field that a model may ask for, each with the other names that models give it. */
const TYPE_NAMES = {
  text: ["string", "str", "input", "shorttext", "tel", "phone", "time"],
  textarea: ["longtext", "multiline", "paragraph"],
  number: ["float", "double", "decimal", "numeric", "currency", "range", "slider"],
  integer: ["int"],
  boolean: ["bool", "checkbox", "toggle", "switch", "confirm", "yesno"],
  select: ["enum", "choice", "radio", "dropdown", "singleselect", "singlechoice"],
  multiselect: ["array", "list", "checkboxes", "multichoice", "multiplechoice", "multienum"],
  email: [],
  url: ["uri", "link"],
  date: [],
  datetime: ["datetimelocal", "timestamp"],
  secret: ["password", "apikey"],
} satisfies Record<string, string[]>;

type FieldType = keyof typeof TYPE_NAMES;
type Source = Record<string, unknown>;

const ALL_TYPES = Object.keys(TYPE_NAMES) as FieldType[];
const TEXT_FORMATS = {
  text: undefined,
  textarea: "textarea",
  email: "email",
  url: "uri",
  secret: "password",
};

export const NO_SECRETS =
  "cannot be a secret here. Do not ask for a password or a key in any other way: tell the user where to set it.";

/** The types to offer a model. */
export function fieldTypes({ secrets }: Pick<Limits, "secrets"> = {}): FieldType[] {
  return ALL_TYPES.filter((type) => type !== "secret" || secrets);
}

/** A field's type, options, bounds and default, as JSON Schema. */
export function readShape(source: Source, path: string, limits: Limits): Source {
  const listKeys = [...CHOICE_KEYS, "oneOf", "anyOf"];
  const listed =
    pick(source, ...listKeys) ?? (isRecord(source.items) ? pick(source.items, ...listKeys) : undefined);
  const options = readChoices(listed, `${path}.options`, limits.choices);
  const type = readType(source, options, path, limits);
  const preset = pick(source, "default", "defaultValue");

  switch (type) {
    case "number":
    case "integer": {
      const { min, max } = readBounds(source, path);
      // A model that fills in every key sends zeros for "no limit".
      const range = min === 0 && max === 0 ? {} : { minimum: min, maximum: max };
      return { type, ...range, default: readDefault({ type }, preset) };
    }
    case "boolean": {
      const isBoolean = /^(true|false)$/i.test(toText(preset) ?? "");
      return { type, default: isBoolean ? toBoolean(preset, path) : undefined };
    }
    case "select":
      return { type: "string", ...optionsSchema(options, "oneOf"), default: toText(preset) };
    case "multiselect": {
      const { min, max } = readBounds(source, path);
      const items = optionsSchema(options, "anyOf");
      return {
        type: "array",
        items: items.enum ? { type: "string", ...items } : items,
        minItems: min,
        maxItems: max || undefined,
        default: readDefaultPicks(preset, options, `${path}.default`),
      };
    }
    case "date":
    case "datetime": {
      const field = { type: "string", format: type === "date" ? "date" : "date-time" } as const;
      const min = readDateBound(pick(source, "min", "minimum", "minDate", "earliest"), type, `${path}.min`);
      const max = readDateBound(pick(source, "max", "maximum", "maxDate", "latest"), type, `${path}.max`);
      return { ...field, min, max, default: readDefault(field, preset) };
    }
    default: {
      const { min, max } = readBounds(source, path);
      const format = TEXT_FORMATS[type];
      return { type: "string", format, minLength: min, maxLength: max || undefined, default: toText(preset) };
    }
  }
}

function typeNamed(name: unknown): FieldType | undefined {
  const word = (toText(name) ?? "").replace(/[^a-z]/gi, "").toLowerCase();
  return ALL_TYPES.find((type) => [type, ...TYPE_NAMES[type]].includes(word));
}

function readType(source: Source, options: Choice[], path: string, limits: Limits): FieldType {
  // JSON Schema writes an optional field's type as a list with "null" in it.
  const name = [pick(source, "type", "kind") ?? "text"].flat().find((entry) => entry !== "null");
  const named = typeNamed(name);
  if (!named) throw new ArgumentError(`${path}.type`, `must be one of ${fieldTypes(limits).join(", ")}.`);
  const type = named === "text" ? (typeNamed(pick(source, "format")) ?? named) : named;

  if (type === "secret") {
    if (!limits.secrets) throw new ArgumentError(`${path}.type`, NO_SECRETS);
    if (options.length > 0)
      throw new ArgumentError(`${path}.options`, "cannot go with a secret. Leave them out.");
    return type;
  }
  if (options.length === 0) {
    if (type !== "select" && type !== "multiselect") return type;
    throw new ArgumentError(`${path}.options`, "is missing. List what can be picked, or use the type text.");
  }
  const multiple = toBoolean(pick(source, "multiple", "multiSelect"), `${path}.multiple`);
  if (multiple || type === "multiselect" || name === "checkbox") return "multiselect";
  return type === "boolean" ? type : "select";
}

function readBounds(source: Source, path: string) {
  return {
    min: toNumber(pick(source, "min", "minimum", "minLength", "minItems"), `${path}.min`),
    max: toNumber(pick(source, "max", "maximum", "maxLength", "maxItems"), `${path}.max`),
  };
}

/** To drop a bound that cannot be read would accept what the model ruled out. */
function readDateBound(raw: unknown, type: "date" | "datetime", field: string): string | undefined {
  const text = toText(unpack(raw));
  if (text === undefined || Number(text) === 0) return undefined;
  if (isDateTime(text)) return type === "date" ? text.slice(0, 10) : text;
  const day = readDefault({ type: "string", format: "date" }, text);
  if (typeof day === "string") return day;
  const examples = type === "date" ? '"2027-04-03"' : '"2027-04-03" or "2027-04-03T09:00:00+02:00"';
  throw new ArgumentError(field, `must be a date like ${examples}.`);
}

/** An option has no description of its own, so that goes into its title. */
function optionsSchema(options: Choice[], keyword: "oneOf" | "anyOf"): Source {
  if (!options.some(({ description }) => description)) return { enum: options.map(({ label }) => label) };
  const titled = options.map(({ label, description }) => ({
    const: label,
    title: description ? `${label} (${description})` : label,
  }));
  return { [keyword]: titled };
}

/** A default is only a suggestion, so one that cannot be read is left out. */
function readDefault(field: FormField, value: unknown) {
  const read = readField(field, toText(value) ?? "", "en");
  return read.ok ? read.value : undefined;
}

function readDefaultPicks(preset: unknown, options: Choice[], field: string): string[] | undefined {
  if (preset === undefined) return undefined;
  // One label that holds a comma is not a list.
  const whole = options.find(({ label }) => label === toText(preset));
  return (whole ? [whole] : readChoices(preset, field, Infinity)).map(({ label }) => label);
}
