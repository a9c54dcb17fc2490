import { messageOf } from "../../errors";
import { isRecord } from "../../json";
import { readFormSchema } from "../../question/form-schema";
import type { FormSchema } from "../../question/types";
import { isBlank } from "../../question/values";
import { fieldTypes, readShape, type Limits } from "./field-shape";
import {
  ArgumentError,
  isPackedObject,
  pick,
  splitList,
  toBoolean,
  toText,
  unpack,
  withoutRepeats,
} from "./loose";

/** The types that every model is offered. */
export const FIELD_TYPES = fieldTypes();

/** The form for whatever stands for a list of fields, or `undefined` when the list is empty. */
export function readFields(raw: unknown, path: string, limits: Limits): FormSchema | undefined {
  const items = withoutRepeats(toItems(unpack(raw), path).filter((item) => !isBlank(item)));
  if (items.length === 0) return undefined;
  if (items.length > limits.fields) {
    throw new ArgumentError(
      path,
      `has ${items.length} entries, and the limit is ${limits.fields}. Ask for fewer.`,
    );
  }

  const properties = new Map<string, unknown>();
  const required: string[] = [];
  for (const [index, item] of items.entries()) {
    const fieldPath = `${path}[${index}]`;
    const { name, property, isRequired } = readItem(item, fieldPath, limits);
    if (properties.has(name)) {
      throw new ArgumentError(`${fieldPath}.name`, `repeats "${name}". Give each field its own.`);
    }
    properties.set(name, property);
    if (isRequired) required.push(name);
  }
  try {
    return readFormSchema({ properties: Object.fromEntries(properties), required });
  } catch (error) {
    throw new ArgumentError(path, `is not usable. ${messageOf(error)}`);
  }
}

function readItem(item: unknown, path: string, limits: Limits) {
  const source = typeof item === "string" && !isPackedObject(item) ? { name: item } : unpack(item);
  if (!isRecord(source)) throw new ArgumentError(path, "must be an object with a name and a type.");
  const title = toText(pick(source, "label", "title", "question", "prompt"));
  const name = toText(pick(source, "name", "id", "key", "field")) ?? title;
  if (!name) throw new ArgumentError(`${path}.name`, "is missing.");
  const description = toText(pick(source, "help", "description", "hint", "helpText"));

  const shape = readShape(source, path, limits);
  const optional = toBoolean(pick(source, "optional"), `${path}.optional`);
  const isRequired = toBoolean(pick(source, "required"), `${path}.required`) ?? optional === false;
  // To JSON Schema an empty list is an answer, but a model that requires one wants a pick.
  if (isRequired && shape.type === "array") shape.minItems ||= 1;
  return { name, isRequired, property: { title, description, ...shape } };
}

function toItems(value: unknown, path: string): unknown[] {
  if (isBlank(value)) return [];
  if (Array.isArray(value)) return value;
  if (typeof value === "string") return splitList(value, path);
  if (!isRecord(value)) throw new ArgumentError(path, "must be an array of objects.");
  const isOneField = typeof value.name === "string" && typeof value.type === "string";
  if (isOneField) return [value];
  // A JSON Schema, or only its properties.
  if (!isRecord(value.properties)) return itemsOfProperties(value, []);
  return itemsOfProperties(value.properties, Array.isArray(value.required) ? value.required : []);
}

function itemsOfProperties(properties: Record<string, unknown>, required: unknown[]): unknown[] {
  return Object.entries(properties).map(([name, property]) => {
    const shorthand = Array.isArray(property) ? { options: property } : { type: property };
    const field = { ...(isRecord(property) ? property : shorthand), name };
    return required.includes(name) ? { ...field, required: true } : field;
  });
}
