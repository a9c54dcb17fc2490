import { canonicalJson, isRecord, type JsonObject } from "../../json";
import { fieldsOf, listOf, textOf, type Fields } from "./read";

// Providers take only part of JSON Schema. What they refuse is widened here, and put into words for the model.
// Nothing invalid gets through that way, since the tool's own schema still checks every call.

/** The keywords that hold a schema or a list of them, and those that hold schemas by name. */
const NESTED = ["items", "prefixItems", "additionalItems", "additionalProperties", "anyOf", "oneOf", "allOf"];
const NESTED_BY_NAME = ["properties", "patternProperties", "definitions", "$defs"];

/** A tool's input schema in the form that providers take: one object at the root, and no tuples. */
export function providerSchema({ $schema, ...schema }: JsonObject): JsonObject {
  const { definitions, $defs, ...root } = asOneObject(schema, schema, []);
  const refersToDefinitions = JSON.stringify(root).includes('"$ref"');
  const kept = refersToDefinitions ? { definitions: schema.definitions, $defs: schema.$defs } : {};
  return withoutTuples({ ...root, ...kept, type: "object", properties: root.properties ?? {} }) as JsonObject;
}

/** Folds references, intersections and unions into one schema. `followed` stops a reference that loops. */
function asOneObject(schema: Fields, root: Fields, followed: string[]): Fields {
  const { $ref, allOf, anyOf, oneOf, not, enum: values, const: value, ...own } = schema;
  const fold = (part: Fields) => asOneObject(part, root, followed);
  const parts = listOf(allOf).map(fold);

  if (typeof $ref === "string" && !followed.includes($ref)) {
    parts.push(asOneObject(resolve($ref, root), root, [...followed, $ref]));
  }
  for (const union of [anyOf, oneOf]) {
    // A call's arguments are always an object, so other choices, such as null, cannot be made.
    const choices = listOf(union).map(fold).filter(mayBeObject);
    if (choices.length > 0) parts.push(unite(choices));
  }
  return parts.reduce(intersect, own);
}

function resolve(reference: string, root: Fields): Fields {
  const path = reference.split("/").slice(1);
  const keys = path.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.reduce((schema, key) => fieldsOf(schema[key]), root);
}

function mayBeObject({ type = "object" }: Fields): boolean {
  return [type].flat().includes("object");
}

function requiredOf({ required }: Fields): string[] {
  return Array.isArray(required) ? required.map(String) : [];
}

function intersect(first: Fields, second: Fields): Fields {
  return {
    ...second,
    ...first,
    description: joinSentences(first.description, second.description),
    properties: { ...fieldsOf(second.properties), ...fieldsOf(first.properties) },
    required: [...new Set([...requiredOf(first), ...requiredOf(second)])],
  };
}

/** An object with the properties of every choice, which requires only what they all do. */
function unite(choices: Fields[]): Fields {
  const [first = {}] = choices;
  if (choices.length === 1) return first;

  const variants = new Map<string, unknown[]>();
  for (const choice of choices) {
    for (const [name, schema] of Object.entries(fieldsOf(choice.properties))) {
      variants.set(name, [...(variants.get(name) ?? []), schema]);
    }
  }
  return {
    type: "object",
    description: `Give exactly one of these sets of properties: ${choices.map(outline).join("; ")}.`,
    properties: Object.fromEntries([...variants].map(([name, schemas]) => [name, anyOf(schemas)])),
    required: requiredOf(first).filter((name) =>
      choices.every((choice) => requiredOf(choice).includes(name)),
    ),
  };
}

/** Such as `{ kind: "email", to, subject? }`. */
function outline(choice: Fields): string {
  const properties = fieldsOf(choice.properties);
  const required = requiredOf(choice);
  const entries = [...new Set([...Object.keys(properties), ...required])].map((name) => {
    const property = fieldsOf(properties[name]);
    const label = required.includes(name) ? name : `${name}?`;
    const fixed = property.const ?? property.enum;
    return fixed === undefined ? label : `${label}: ${[fixed].flat().map(canonicalJson).join(" | ")}`;
  });
  const note = choice.description ? ` (${textOf(choice.description)})` : "";
  return `{ ${entries.join(", ")} }${note}`;
}

function anyOf(schemas: unknown[]): unknown {
  const distinct = [...new Map(schemas.map((schema) => [canonicalJson(schema), schema])).values()];
  if (distinct.length <= 1) return distinct[0] ?? {};
  const constants = distinct.map((schema) => fieldsOf(schema).const);
  const isDiscriminator = constants.every((constant) => typeof constant === "string");
  return isDiscriminator ? { type: "string", enum: [...new Set(constants)] } : { anyOf: distinct };
}

function withoutTuples(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withoutTuples);
  if (!isRecord(schema)) return schema;

  const entries = Object.entries(asPlainArray(schema)).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    entries.map(([keyword, value]) => {
      if (NESTED.includes(keyword)) return [keyword, withoutTuples(value)];
      if (!NESTED_BY_NAME.includes(keyword)) return [keyword, value];
      const named = Object.entries(fieldsOf(value)).map(([name, inner]) => [name, withoutTuples(inner)]);
      return [keyword, Object.fromEntries(named)];
    }),
  );
}

/** A tuple becomes a list of any of its members. OpenAI also refuses an array that has no `items`. */
function asPlainArray(schema: Fields): Fields {
  const { items, prefixItems, additionalItems, ...rest } = schema;
  // Draft 7 lists the members in `items`, and later drafts in `prefixItems`.
  const [members, further] = Array.isArray(items) ? [items, additionalItems] : [prefixItems, items];
  if (!Array.isArray(members)) return schema.type === "array" ? { ...schema, items: items ?? {} } : schema;

  const order = members.map(nameOf);
  if (isRecord(further)) order.push(`then any number of ${nameOf(further)}`);
  return {
    ...rest,
    description: joinSentences(rest.description, order.length > 0 && `In this order: ${order.join(", ")}.`),
    items: anyOf(isRecord(further) ? [...members, further] : members),
    ...(further === false && { maxItems: members.length }),
  };
}

function nameOf(member: unknown): string {
  const { type = "value", description } = fieldsOf(member);
  return description ? `${textOf(description)} (${String(type)})` : String(type);
}

function joinSentences(...sentences: unknown[]): string | undefined {
  return sentences.map(textOf).filter(Boolean).join(" ") || undefined;
}
