import { isRecord } from "../../json";

type JsonSchema = Record<string, unknown>;

/** Keywords that hold a schema, or a list of schemas. */
const SCHEMA_KEYWORDS = new Set([
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

/** Keywords that hold schemas by name. */
const SCHEMA_MAP_KEYWORDS = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

const TYPES = new Set<unknown>(["array", "boolean", "integer", "null", "number", "object", "string"]);

/** A copy of the schema that says in plain JSON Schema what its server means, without what only the server can check. */
export function relax(original: JsonSchema): JsonSchema {
  const schema = Object.fromEntries(
    Object.entries(original)
      .filter(([keyword, value]) => isCheckable(keyword, value))
      .map(([keyword, value]) => [keyword, relaxInside(keyword, value)]),
  );
  rewriteExclusiveBound(schema, "exclusiveMinimum", "minimum");
  rewriteExclusiveBound(schema, "exclusiveMaximum", "maximum");
  if (Array.isArray(schema.required)) {
    // The server fills in a default, also for a property that it lists as required.
    schema.required = schema.required.filter((name) => !hasDefault(original, String(name)));
  }
  // OpenAPI's way to allow null. Many servers are generated from OpenAPI.
  return schema.nullable === true ? { if: { type: "null" }, else: schema } : schema;
}

function isCheckable(keyword: string, value: unknown): boolean {
  switch (keyword) {
    case "format":
      // Only a hint in JSON Schema, and validators disagree on what each format allows.
      return false;
    case "pattern":
      return typeof value === "string" && isJavaScriptPattern(value);
    case "type":
      return [value].flat().every((type) => TYPES.has(type));
    case "const":
      return true;
    default:
      // Some generators write null for a keyword that is not set.
      return value !== null;
  }
}

function isJavaScriptPattern(pattern: string): boolean {
  try {
    new RegExp(pattern, "u");
    return true;
  } catch {
    return false;
  }
}

function relaxInside(keyword: string, value: unknown): unknown {
  if (SCHEMA_KEYWORDS.has(keyword)) return relaxEach(value);
  if (!SCHEMA_MAP_KEYWORDS.has(keyword) || !isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, schema]) => [name, relaxEach(schema)]));
}

function relaxEach(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(relaxEach);
  return isRecord(value) ? relax(value) : value;
}

/** Draft 4 and OpenAPI 3.0 write `{ minimum: 0, exclusiveMinimum: true }` for `{ exclusiveMinimum: 0 }`. */
function rewriteExclusiveBound(schema: JsonSchema, exclusive: string, inclusive: string): void {
  if (typeof schema[exclusive] !== "boolean") return;
  schema[exclusive] = schema[exclusive] ? schema[inclusive] : undefined;
}

function hasDefault({ properties }: JsonSchema, name: string): boolean {
  const property = isRecord(properties) ? properties[name] : undefined;
  return isRecord(property) && property.default !== undefined;
}
