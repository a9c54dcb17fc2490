import { expectTypeOf } from "vitest";
import * as z from "zod";
import type { Ask, ClosedQuestion, FormValues, LocalChat, Question, QuestionInput } from "askback";

// Never run: `npm run check:types` compiles it.

declare const chat: LocalChat;
declare const flag: boolean;
declare const names: string[];

type AnswerOf<Q> = Q extends { status: "answered"; answer?: infer A } ? A : never;
declare function answerOf<Q>(closed: Promise<Q>): AnswerOf<Q>;

export function choices() {
  const text = "?";
  expectTypeOf(answerOf(chat.ask(text))).toEqualTypeOf<string>();
  expectTypeOf(answerOf(chat.ask({ text, choices: ["A", "B"] }))).toEqualTypeOf<string>();
  expectTypeOf(answerOf(chat.ask({ text, choices: ["A"], multiple: true }))).toEqualTypeOf<string[]>();
  expectTypeOf(answerOf(chat.ask({ text, multiple: flag }))).toEqualTypeOf<string | string[]>();

  type Suggested = "A" | "B" | (string & {});
  const closed = { text, allowFreeform: false } as const;
  const labels = ["A", { label: "B", value: { id: 1 } }] as const;
  expectTypeOf(answerOf(chat.ask({ ...closed, choices: labels }))).toEqualTypeOf<Suggested>();
  expectTypeOf(answerOf(chat.ask({ ...closed, choices: labels, multiple: true }))).toEqualTypeOf<
    Suggested[]
  >();
  expectTypeOf(answerOf(chat.ask({ ...closed, choices: names }))).toEqualTypeOf<string>();
}

export async function forms() {
  const schema = z.object({
    seats: z.int(),
    size: z.enum(["S", "M"]),
    note: z.string().nullable(),
    gift: z.boolean().default(false),
    length: z.string().transform((text) => text.length),
    coerced: z.coerce.number(),
  });
  const form = await chat.ask({ text: "?", schema });
  if (form.status !== "answered") return expectTypeOf(form.answer).toEqualTypeOf<undefined>();
  expectTypeOf(form.answer.seats).toEqualTypeOf<number>();
  expectTypeOf(form.answer.size).toEqualTypeOf<"S" | "M">();
  expectTypeOf(form.answer.note).toEqualTypeOf<string | undefined>();
  expectTypeOf(form.answer.gift).toEqualTypeOf<boolean | undefined>();
  expectTypeOf(form.answer.length).toEqualTypeOf<string>();
  expectTypeOf(form.answer.coerced).toEqualTypeOf<FormValues[string] | undefined>();

  const plain = await chat.ask({
    text: "?",
    schema: { type: "object", properties: { x: { type: "string" } } },
  });
  if (plain.status === "answered")
    expectTypeOf(plain.answer.x).toEqualTypeOf<FormValues[string] | undefined>();
}

/** Written for answers that were not inferred. */
export async function earlierPrograms(input: QuestionInput) {
  const one = await chat.ask({ text: "?", choices: ["A"] });
  const form = await chat.ask({ text: "?", schema: z.object({ note: z.string().optional() }) });
  const any = await chat.ask(input);
  const all: [ClosedQuestion<"ask">, ClosedQuestion<"form">, Question] = [one, form, any];
  if (one.status !== "answered" || form.status !== "answered") return all;

  const values: FormValues = form.answer;
  const wrapped: Ask = (question, options) => chat.ask(question, options);
  const generic = async <I extends QuestionInput>(question: I) => (await chat.ask(question)).status;
  const widened = <I extends QuestionInput>(question: I): Promise<ClosedQuestion> => chat.ask(question);
  return [
    Array.isArray(one.answer) ? one.answer.join() : one.answer.trim(),
    typeof one.answer === "string" ? one.answer : "",
    one.answer as string,
    names.map((name) => form.answer[name]),
    { values, wrapped, generic, widened },
  ];
}
