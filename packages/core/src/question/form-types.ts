export interface FieldOption {
  const: string;
  title?: string;
}

/** One field of a form: a property of the flat JSON Schema that MCP elicitation uses. */
export type FormField = { title?: string; description?: string; const?: FormValue } & (
  | {
      type: "string";
      /** `textarea` is for long text, and `password` for a secret. */
      format?: "email" | "uri" | "date" | "date-time" | "textarea" | "password";
      /** The earliest date: `2027-04-03`, or for a `date-time` also `2027-04-03T09:00:00Z`. */
      min?: string;
      /** The latest date, written like `min`. */
      max?: string;
      minLength?: number;
      maxLength?: number;
      pattern?: string;
      enum?: string[];
      enumNames?: string[];
      oneOf?: FieldOption[];
      default?: string;
    }
  | {
      type: "number" | "integer";
      minimum?: number;
      maximum?: number;
      exclusiveMinimum?: number;
      exclusiveMaximum?: number;
      multipleOf?: number;
      default?: number;
    }
  | { type: "boolean"; default?: boolean }
  | {
      type: "array";
      items: { type?: "string"; enum?: string[]; anyOf?: FieldOption[] };
      minItems?: number;
      maxItems?: number;
      default?: string[];
    }
);

export interface FormSchema {
  type: "object";
  properties: Record<string, FormField>;
  required?: string[];
}

export type FormValue = string | number | boolean | string[];
export type FormValues = Record<string, FormValue>;
