import type { StandardJSONSchemaV1 } from "@standard-schema/spec";

/** A list if `multiple` is true, one text if it is false or absent, and either if it is not known. */
export type AskAnswer<I> = I extends { multiple: true }
  ? AskText<I>[]
  : I extends string | { text: string; multiple?: false }
    ? AskText<I>
    : AskText<I> | AskText<I>[];

/**
 * Where only the labels are allowed, an editor suggests them. Any text still fits, so that one variable can hold the
 * answers to different questions.
 */
type AskText<I> = I extends { allowFreeform: false; choices: readonly (infer Choice)[] }
  ? LabelOf<Choice> | (string & {})
  : string;

type LabelOf<Choice> = Choice extends string
  ? Choice
  : Choice extends { label: infer Label extends string }
    ? Label
    : string;

/** A schema's input, since its transforms are not run. A plain JSON Schema adds nothing. */
export type FormAnswer<I> = I extends { schema: StandardJSONSchemaV1<infer Values, unknown> }
  ? Filled<Values>
  : unknown;

/** An empty field is absent from the answer, and never null. */
type Filled<Values> = { [Name in keyof Values as null extends Values[Name] ? never : Name]: Values[Name] } & {
  [Name in keyof Values as null extends Values[Name] ? Name : never]?: unknown extends Values[Name]
    ? string | number | boolean | string[]
    : NonNullable<Values[Name]>;
};
