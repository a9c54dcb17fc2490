import { isRecord } from "../../json";
import { readFormSchema } from "../../question/form-schema";
import { readField } from "../../question/text/typed";
import type { FormField, FormSchema } from "../../question/types";
import { isBlank } from "../../question/validate";
import { CHOICE_KEYS, readChoices } from "./choices";
import { Misread, pick, splitList, toBoolean, toText, unpack } from "./loose";

/** The types that are advertised, each with the other names that models give it. */
const TYPES = {
  text: "string str input shorttext tel phone time",
  textarea: "longtext multiline paragraph",
  number: "float double decimal numeric currency range slider",
  integer: "int",
  boolean: "bool checkbox toggle switch confirm yesno",
  select: "enum choice radio dropdown singleselect singlechoice",
  multiselect: "array list checkboxes multichoice multiplechoice multienum",
  email: "",
  url: "uri link",
  date: "",
  datetime: "datetimelocal timestamp",
};
type FieldType = keyof typeof TYPES;
export const FIELD_TYPES = Object.keys(TYPES) as FieldType[];

const FORMATS: Partial<Record<FieldType, string>> = {
  textarea: "textarea",
  email: "email",
  url: "uri",
  date: "date",
  datetime: "date-time",
};

export interface Limits {
  choices: number;
  fields: number;
}

/** The form for whatever stands for a list of fields, or `undefined` when the list is empty. */
export function readFields(raw: unknown, path: string, limits: Limits): FormSchema | undefined {
  const items = toItems(unpack(raw), path).filter((item) => !isBlank(item));
  const distinct = [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
  if (!distinct.length) return;
  if (distinct.length > limits.fields)
    throw new Misread(
      path,
      `has ${distinct.length} entries, and the limit is ${limits.fields}. Ask for fewer.`,
    );

  const properties = new Map<string, unknown>();
  const required: string[] = [];
  for (const [i, item] of distinct.entries()) {
    const at = `${path}[${i}]`;
    const source = typeof item === "string" && !/^\s*\{/.test(item) ? { name: item } : unpack(item);
    if (!isRecord(source)) throw new Misread(at, "must be an object with a name and a type.");
    const title = toText(pick(source, "label", "title", "question", "prompt"));
    const name = toText(pick(source, "name", "id", "key", "field")) ?? title;
    if (!name) throw new Misread(`${at}.name`, "is missing.");
    if (properties.has(name)) throw new Misread(`${at}.name`, `repeats "${name}". Give each field its own.`);
    const description = toText(pick(source, "help", "description", "hint", "helpText"));
    const shape = readShape(source, at, limits);
    const optional = toBoolean(pick(source, "optional"), `${at}.optional`);
    const needed = toBoolean(pick(source, "required"), `${at}.required`) ?? optional === false;
    if (needed) required.push(name);
    // To JSON Schema an empty list is an answer, but a model that requires one wants a pick.
    const least = needed && "minItems" in shape && { minItems: shape.minItems || 1 };
    properties.set(name, { title, description, ...shape, ...least });
  }
  try {
    return readFormSchema({ properties: Object.fromEntries(properties), required });
  } catch (error) {
    throw new Misread(path, `is not usable. ${(error as Error).message}`);
  }
}

function toItems(value: unknown, path: string): unknown[] {
  if (isBlank(value)) return [];
  if (Array.isArray(value)) return value;
  if (typeof value === "string") return splitList(value, path);
  if (!isRecord(value)) throw new Misread(path, "must be an array of objects.");
  if (typeof value.name === "string" && typeof value.type === "string") return [value];
  // A JSON Schema, or only its properties.
  const whole = isRecord(value.properties);
  const required: unknown[] = whole && Array.isArray(value.required) ? value.required : [];
  return Object.entries((whole ? value.properties : value) as object).map(
    ([name, field]: [string, unknown]) => ({
      ...(isRecord(field) ? field : Array.isArray(field) ? { options: field } : { type: field }),
      name,
      ...(required.includes(name) && { required: true }),
    }),
  );
}

function typeNamed(name: unknown): FieldType | undefined {
  const word = (toText(name) ?? "").replace(/[^a-z]/gi, "").toLowerCase();
  return FIELD_TYPES.find((type) => word && [type, ...TYPES[type].split(" ")].includes(word));
}

function readShape(source: Record<string, unknown>, at: string, limits: Limits) {
  const listKeys = [...CHOICE_KEYS, "oneOf", "anyOf"];
  const listed =
    pick(source, ...listKeys) ?? (isRecord(source.items) ? pick(source.items, ...listKeys) : undefined);
  const choices = readChoices(listed, `${at}.options`, limits.choices);
  const named = [pick(source, "type", "kind") ?? "text"].flat().find((name) => name !== "null");
  let type = typeNamed(named);
  if (!type) throw new Misread(`${at}.type`, `must be one of ${FIELD_TYPES.join(", ")}.`);
  if (type === "text") type = typeNamed(pick(source, "format")) ?? type;
  if (choices.length) {
    const several = toBoolean(pick(source, "multiple", "multiSelect"), `${at}.multiple`);
    if (several || type === "multiselect" || named === "checkbox") type = "multiselect";
    else if (type !== "boolean") type = "select";
  } else if (type === "select" || type === "multiselect")
    throw new Misread(`${at}.options`, "is missing. List what can be picked, or use the type text.");

  // A model that fills in every key sends a max of 0 for "no limit", which the cases below allow for.
  const bound = (key: "min" | "max") =>
    toNumber(pick(source, key, `${key}imum`, `${key}Length`, `${key}Items`), `${at}.${key}`);
  const preset = pick(source, "default", "defaultValue");
  const labels = choices.map(({ label }) => label);
  const titled = choices.map(({ label, description }) => ({
    const: label,
    title: description ? `${label} (${description})` : label,
  }));
  const described = choices.some(({ description }) => description);
  switch (type) {
    case "number":
    case "integer": {
      const unbounded = bound("min") === 0 && bound("max") === 0;
      const range = !unbounded && { minimum: bound("min"), maximum: bound("max") };
      return { type, ...range, default: clean({ type }, preset) };
    }
    case "boolean":
      return {
        type,
        default: /^(true|false)$/i.test(toText(preset) ?? "") ? toBoolean(preset, at) : undefined,
      };
    case "select":
      return {
        type: "string",
        ...(described ? { oneOf: titled } : { enum: labels }),
        default: toText(preset),
      };
    case "multiselect": {
      const one = toText(preset);
      const picked = one && labels.includes(one) ? [one] : preset;
      return {
        type: "array",
        items: described ? { anyOf: titled } : { type: "string", enum: labels },
        minItems: bound("min"),
        maxItems: bound("max") || undefined,
        default:
          picked === undefined
            ? undefined
            : readChoices(picked, `${at}.default`, Infinity).map((c) => c.label),
      };
    }
    default: {
      const field = { type: "string", format: FORMATS[type] } as FormField;
      if (type !== "date" && type !== "datetime")
        return {
          ...field,
          minLength: bound("min"),
          maxLength: bound("max") || undefined,
          default: toText(preset),
        };
      // The flat schema has no bounds for dates, and to drop them would accept what the model ruled out.
      for (const key of ["min", "max"])
        if (Number(pick(source, key) ?? 0) !== 0)
          throw new Misread(`${at}.${key}`, "does not apply to dates. State the range in help.");
      return { ...field, default: clean(field, preset) };
    }
  }
}

/** A default is only a suggestion, so one that cannot be read is left out. */
function clean(field: FormField, value: unknown) {
  const read = readField(field, toText(value) ?? "", "en");
  return read.ok ? read.value : undefined;
}

function toNumber(value: unknown, field: string): number | undefined {
  if (unpack(value) === undefined) return;
  const number = Number(toText(value));
  if (!Number.isFinite(number)) throw new Misread(field, "must be a number.");
  return number;
}
