import { isRecord, type Json, type JsonObject } from "../../json";
import { jsonSchemaOf, type Schema } from "../../question/schema";

// Many models send null for an argument that they mean to leave out.

/** One JSON Schema. A value is described by several where there are unions and references. */
type Node = Record<string, unknown>;

/** The value without the nulls that stand for an optional property whose schema does not allow null. */
export function withoutOptionalNulls(value: Json, schema: Schema): Json {
  if (!hasNull(value)) return value;
  const root = jsonSchemaOf(schema, { libraryOptions: { override: markCoercedTypes } });
  return clean(value, [root], root);
}

function hasNull(value: Json): boolean {
  return value === null || (typeof value === "object" && Object.values(value).some(hasNull));
}

/** zod writes a date or a bigint as "anything", and would then coerce a null into 1970. */
function markCoercedTypes(context: {
  zodSchema: { _zod: { def: { type: string } } };
  jsonSchema: Node;
}): void {
  const { type } = context.zodSchema._zod.def;
  if (type === "date" || type === "bigint") context.jsonSchema.type = "string";
}

function clean(value: Json, schemas: unknown[], root: Node): Json {
  if (typeof value !== "object" || value === null) return value;
  // Each schema once, or a recursive union would double the list at every level.
  const nodes = [...new Set(schemas.flatMap((schema) => expand(schema, root, value, new Set())))];
  if (!Array.isArray(value)) return cleanObject(value, nodes, root);
  return value.map((item, index) =>
    clean(
      item,
      nodes.flatMap((node) => itemSchema(node, index) ?? []),
      root,
    ),
  );
}

function cleanObject(value: JsonObject, nodes: Node[], root: Node): JsonObject {
  const kept: [string, Json][] = [];
  for (const [key, part] of Object.entries(value)) {
    const schemas = propertySchemas(nodes, key);
    const isOptional = !isRequired(nodes, key);
    const refusesNull = schemas.length > 0 && !schemas.some((schema) => allowsNull(schema, root, new Set()));
    if (part === null && isOptional && refusesNull) continue;
    kept.push([key, clean(part, schemas, root)]);
  }
  return Object.fromEntries(kept);
}

/** Required by every schema that declares it, and with no default to take. */
function isRequired(nodes: Node[], key: string): boolean {
  const declaring = nodes.filter((node) => declared(node, key) !== undefined);
  const requires = (node: Node) => {
    const property = declared(node, key);
    return listOf(node.required).includes(key) && !(isRecord(property) && "default" in property);
  };
  return declaring.length > 0 && declaring.every(requires);
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function declared({ properties }: Node, key: string): unknown {
  return isRecord(properties) && Object.hasOwn(properties, key) ? properties[key] : undefined;
}

function propertySchemas(nodes: Node[], key: string): unknown[] {
  const named = nodes.map((node) => declared(node, key)).filter((schema) => schema !== undefined);
  return named.length
    ? named
    : nodes.map((node) => node.additionalProperties).filter((schema) => schema !== undefined);
}

function itemSchema({ prefixItems, items, additionalItems }: Node, index: number): unknown {
  if (Array.isArray(items)) return items[index] ?? additionalItems;
  return listOf(prefixItems)[index] ?? items;
}

/** The schema itself, with all that it refers to, combines, or offers as a branch that this value may take. */
function expand(schema: unknown, root: Node, value: Json, seen: Set<Node>): Node[] {
  if (!isRecord(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const inner = (part: unknown) => expand(part, root, value, seen);
  const branches = [...listOf(schema.anyOf), ...listOf(schema.oneOf)].map(inner);
  const open = branches.filter((branch) => !branch.some((node) => isRuledOut(node, value)));
  return [schema, ...inner(target(schema, root)), ...listOf(schema.allOf).flatMap(inner), ...open.flat()];
}

/** A branch of a discriminated union whose tag is not this value's. */
function isRuledOut(node: Node, value: Json): boolean {
  if (!isRecord(value)) return false;
  return Object.entries(value).some(([key, part]) => {
    const property = declared(node, key);
    if (part === null || typeof part === "object" || !isRecord(property)) return false;
    const allowed = "const" in property ? [property.const] : property.enum;
    return Array.isArray(allowed) && !allowed.includes(part);
  });
}

/** What a `$ref` within the same schema points to. */
function target({ $ref }: Node, root: Node): unknown {
  if (typeof $ref !== "string" || !$ref.startsWith("#")) return undefined;
  let node: unknown = root;
  for (const segment of $ref.split("/").slice(1)) {
    node = (Object(node) as Node)[segment.replaceAll("~1", "/").replaceAll("~0", "~")];
  }
  return node;
}

function allowsNull(schema: unknown, root: Node, around: Set<Node>): boolean {
  if (!isRecord(schema)) return schema !== false;
  // OpenAPI's way to say it.
  if (schema.nullable === true) return true;
  if (around.has(schema)) return false;
  const allows = (part: unknown) => allowsNull(part, root, new Set([...around, schema]));
  const { type, anyOf, oneOf } = schema;
  if (type !== undefined && ![type].flat().includes("null")) return false;
  if (Array.isArray(schema.enum) && !schema.enum.includes(null)) return false;
  if ("const" in schema && schema.const !== null) return false;
  if (Array.isArray(anyOf) && !anyOf.some(allows)) return false;
  if (Array.isArray(oneOf) && !oneOf.some(allows)) return false;
  return listOf(schema.allOf).every(allows) && allows(target(schema, root));
}
