import type { StandardJSONSchemaV1 } from "@standard-schema/spec";

/** The closed question `Q`, with its answer narrowed to what the input `I` allows. */
export type WithInferredAnswer<Q, I> = Q extends { status: "answered"; kind: "ask" }
  ? Omit<Q, "answer"> & { answer: AskAnswer<I> }
  : Q extends { status: "answered"; kind: "form" }
    ? Q & { answer: FormAnswer<I> }
    : Q;

/** A list if `multiple` is true, one text if it is false or absent, and either if it is not known. */
type AskAnswer<I> = I extends { multiple: true }
  ? AskText<I>[]
  : I extends string | { text: string; multiple?: false }
    ? AskText<I>
    : AskText<I> | AskText<I>[];

/** One of the labels, where no other words are allowed. */
type AskText<I> = I extends { allowFreeform: false; choices: readonly (infer Choice)[] }
  ? LabelOf<Choice>
  : string;

type LabelOf<Choice> = Choice extends string
  ? Choice
  : Choice extends { label: infer Label extends string }
    ? Label
    : string;

/** A schema's input, since its transforms are not run. A plain JSON Schema adds nothing. */
type FormAnswer<I> = I extends { schema: StandardJSONSchemaV1<infer Values, unknown> }
  ? Filled<Values>
  : unknown;

/** An empty field is absent from the answer, and never null. */
type Filled<Values> = { [Name in keyof Values as null extends Values[Name] ? never : Name]: Values[Name] } & {
  [Name in keyof Values as null extends Values[Name] ? Name : never]?: unknown extends Values[Name]
    ? string | number | boolean | string[]
    : NonNullable<Values[Name]>;
};
