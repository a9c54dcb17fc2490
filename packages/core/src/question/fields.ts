import { isRecord } from "../json";
import type { FieldOption, FormField, FormSchema } from "./types";

type SchemaNode = Record<string, unknown>;

/** The ways in which JSON Schema spells a list of options. */
interface OptionSpellings {
  items?: OptionSpellings;
  oneOf?: FieldOption[];
  anyOf?: FieldOption[];
  enum?: string[];
  enumNames?: string[];
}

const TYPED_TYPES: unknown[] = ["string", "number", "integer", "boolean"];
const FORMATS: unknown[] = ["email", "uri", "date", "date-time", "textarea", "password"];

/** What a field offers to pick from, or `undefined` when it is typed. */
export function optionsOf(field: FormField): FieldOption[] | undefined {
  const spellings = field as OptionSpellings;
  const { oneOf, anyOf, enum: values, enumNames } = spellings.items ?? spellings;
  if (oneOf ?? anyOf) return oneOf ?? anyOf;
  if (!Array.isArray(values)) return undefined;
  return values.map((value, index) =>
    enumNames ? { const: value, title: enumNames[index] } : { const: value },
  );
}

/** `undefined` unless every property can be drawn as one field. */
export function toFormSchema(jsonSchema: unknown): FormSchema | undefined {
  if (!isRecord(jsonSchema) || !isRecord(jsonSchema.properties)) return undefined;
  const requiredNames = [jsonSchema.required].flat();
  const fields: [string, FormField][] = [];
  const required: string[] = [];
  for (const [name, property] of Object.entries(jsonSchema.properties)) {
    const read = readProperty(property);
    if (!read) return undefined;
    fields.push([name, read.field]);
    // A form has no way to say null but to leave the field empty, so a nullable field is an optional one.
    if (!read.isNullable && requiredNames.includes(name)) required.push(name);
  }
  // fromEntries keeps a field named __proto__ as data.
  const schema: FormSchema = { type: "object", properties: Object.fromEntries(fields) };
  return required.length > 0 ? { ...schema, required } : schema;
}

/** One property of a JSON Schema as a field, or `undefined` if no field can hold it. */
export function readProperty(property: unknown): { field: FormField; isNullable: boolean } | undefined {
  if (!isRecord(property)) return undefined;
  const { anyOf, ...own } = property;
  const branches: unknown = anyOf ?? [own.type].flat().map((type) => ({ type }));
  if (!Array.isArray(branches) || !branches.every(isRecord)) return undefined;

  const nonNull = branches.filter(({ type }) => type !== "null");
  // Several branches can only be a list of options. A single one is the field itself.
  const node: SchemaNode = nonNull.length > 1 ? { ...own, oneOf: nonNull } : { ...own, ...nonNull[0] };
  // A branch's own format must not unmask a secret.
  if (own.format === "password") node.format = "password";
  const field = toField(node);
  return field && { field, isNullable: nonNull.length < branches.length };
}

function toField({ anyOf, ...node }: SchemaNode): FormField | undefined {
  if (anyOf) node.oneOf = anyOf;
  if (Array.isArray(node.enum)) node.enum = node.enum.filter((value) => value !== null);
  const isList = node.type === "array";
  if (isList !== Boolean(node.items)) return undefined;

  const options = optionsOf(node as FormField);
  if (options || node.enum) {
    if (!isOptionList(options)) return undefined;
    if (!isList) node.type = "string";
  } else if (!TYPED_TYPES.includes(node.type)) {
    return undefined;
  }

  if (!FORMATS.includes(node.format)) delete node.format;
  // zod spells out a date format again as a pattern.
  if (node.format === "date" || node.format === "date-time") delete node.pattern;
  // A question is stored and sent as it is, so it must not hold a secret of its own.
  if (node.format === "password") {
    delete node.default;
    delete node.examples;
  }
  // zod gives every integer the safe range as bounds.
  const saysSomething = (value: unknown) =>
    value != null && value !== Number.MAX_SAFE_INTEGER && value !== Number.MIN_SAFE_INTEGER;
  return Object.fromEntries(Object.entries(node).filter(([, value]) => saysSomething(value))) as FormField;
}

function isOptionList(options: unknown): boolean {
  if (!Array.isArray(options) || options.length === 0) return false;
  return options.every((option) => isRecord(option) && typeof option.const === "string");
}
