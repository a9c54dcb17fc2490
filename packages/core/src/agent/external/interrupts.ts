import { AskbackError, messageOf } from "../../errors";
import { isRecord, toJson, type JsonObject } from "../../json";
import { checkPositive, type ChatLimits } from "../../limits";
import type { Interrupt } from "../../log/shapes";
import { whyNobodyCanApprove } from "../../question/approvers";
import { toSpec } from "../../question/input";
import { jsonField } from "../../question/json-field";
import { jsonSchemaOf, type Schema } from "../../question/schema";
import type { QuestionInput, QuestionInputs, QuestionSpec } from "../../question/types";
import type { Steps } from "../../run/steps";
import { readAskUser } from "../ask-user/read";
import type { ExternalInterrupt } from "./types";

/** The one field of a form whose schema was no flat object. */
export const WHOLE_VALUE = "value";

/** What a turn returned, as it is recorded. What cannot be understood fails the run, so it can never pass as a yes. */
export function readInterrupts(agent: string, given: unknown, { limits, info }: Steps): Interrupt[] {
  try {
    if (!Array.isArray(given)) throw new TypeError("interrupts must be a list.");
    const interrupts = given.map((interrupt: ExternalInterrupt<unknown>) => readInterrupt(interrupt, limits));
    if (new Set(interrupts.map(({ id }) => id)).size < interrupts.length)
      throw new TypeError("Two have the same id.");
    for (const question of interrupts.flatMap(({ questions }) => questions)) {
      const unmeetable = whyNobodyCanApprove(question, info.userId ?? "");
      if (unmeetable) throw new TypeError(unmeetable);
    }
    return interrupts;
  } catch (cause) {
    throw new AskbackError(
      "bad_interrupt",
      `"${agent}" gave an interrupt that cannot be asked. ${messageOf(cause)}`,
      { cause },
    );
  }
}

function readInterrupt(interrupt: ExternalInterrupt<unknown>, limits: ChatLimits): Interrupt {
  if (!isRecord(interrupt) || typeof interrupt.id !== "string")
    throw new TypeError("Each needs a string as its id.");
  const { id, question, askUser, notAfter } = interrupt;
  checkPositive("timeoutMs", interrupt.timeoutMs);
  checkPositive("notAfter", notAfter);
  const base = { id, data: toJson(interrupt.data), timeoutMs: interrupt.timeoutMs, notAfter };
  if (question !== undefined) return { ...base, ...readQuestion(question) };
  if (askUser === undefined) throw new TypeError("Each needs a question, or askUser.");
  const read = readAskUser(typeof askUser === "string" ? askUser : JSON.stringify(askUser), limits);
  return "error" in read ? { ...base, questions: [], fault: read.error } : { ...base, ...read };
}

function readQuestion(question: QuestionInput): Pick<Interrupt, "questions" | "wrapped"> {
  if (!isForm(question)) return { questions: [toSpec(question)] };
  const schema = toJsonSchema(question.schema);
  if (/"format":"password"/.test(JSON.stringify(schema))) {
    throw new TypeError(
      "An external agent may not ask for a secret, since it would keep the value or pass it to its model.",
    );
  }
  const flat = tryForm(question, question.schema);
  if (flat) return { questions: [flat] };
  const single = tryForm(question, onlyField({ title: "Answer", ...schema }));
  if (single) return { questions: [single], wrapped: "plain" };
  const form = toSpec({ ...question, schema: onlyField({ type: "string" }) });
  return {
    questions: [{ ...form, schema: onlyField(jsonField(schema)) } as unknown as QuestionSpec],
    wrapped: "json",
  };
}

function isForm(question: QuestionInput): question is QuestionInputs["form"] {
  return (
    isRecord(question) &&
    "schema" in question &&
    question.schema !== undefined &&
    (question.kind ?? "form") === "form"
  );
}

function toJsonSchema(schema: unknown): JsonObject {
  if ("~standard" in Object(schema)) return jsonSchemaOf(schema as Schema, { target: "draft-2020-12" });
  if (!isRecord(schema)) throw new TypeError("A schema must be a JSON Schema object or a Standard Schema.");
  return toJson(schema) as JsonObject;
}

function onlyField(field: object): JsonObject {
  return { type: "object", properties: { [WHOLE_VALUE]: field as JsonObject }, required: [WHOLE_VALUE] };
}

/** `undefined` when no flat form can hold this schema. */
function tryForm(
  question: QuestionInputs["form"],
  schema: QuestionInputs["form"]["schema"],
): QuestionSpec | undefined {
  try {
    return toSpec({ ...question, schema });
  } catch {
    return undefined;
  }
}
