import type { ExternalInterrupt } from "../../agent/external/types";
import { AskbackError } from "../../errors";
import { isRecord, parseJson, type JsonObject } from "../../json";
import { defaultApprovalText } from "../../question/default-text";
import type { QuestionInput } from "../../question/types";
import { asPlainText } from "../plain-text";
import type { Call, Interrupt } from "./types";

/** What is needed to turn an answer into what the agent expects. */
export interface Asked {
  /** `details` are the fields that a `decision` needs besides its yes. */
  role: "askUser" | "decision" | "details" | "value";
  /** Absent for a frontend tool, which is answered by a tool message. */
  interruptId?: string;
  callId?: string;
  notAfter?: number;
  /** A decision is `true` or `false`, and not `{ approved }`. */
  isBoolean?: boolean;
  /** Where a decision has room for the words of a refusal. */
  reasonKey?: string;
}

interface ObjectSchema {
  properties?: Record<string, JsonObject | undefined>;
  required?: string[];
  additionalProperties?: unknown;
}

const isAskUser = (call: Call | undefined) => call?.function.name === "ask_user";

export const inputOf = ({ function: called }: Call) =>
  parseJson(called.arguments.trim() || "{}") ?? called.arguments;

/** What a run has left for a person: its interrupts, and the calls of `ask_user` that have no result. */
export function toInterrupts(interrupts: Interrupt[], calls: Call[]): ExternalInterrupt<Asked>[] {
  const untaken = new Set(calls.map(({ id }) => id));
  const asked = interrupts.flatMap((interrupt) => {
    const call = calls.findLast(({ id }) => id === interrupt.toolCallId);
    // Under its call's id, a yes shows that call as running.
    const id = call && untaken.delete(call.id) ? call.id : interrupt.id;
    return readInterrupt(id, interrupt, call);
  });
  const frontendCalls = calls.filter((call) => isAskUser(call) && untaken.has(call.id));
  return [
    ...asked,
    ...frontendCalls.map((call) => ({
      id: call.id,
      askUser: call.function.arguments,
      data: { role: "askUser" as const, callId: call.id },
    })),
  ];
}

function readInterrupt(id: string, interrupt: Interrupt, call: Call | undefined): ExternalInterrupt<Asked>[] {
  const notAfter = expiryOf(interrupt);
  const data = { interruptId: interrupt.id, callId: call?.id, notAfter };
  if (call && isAskUser(call)) {
    return [{ id, notAfter, askUser: call.function.arguments, data: { ...data, role: "askUser" } }];
  }

  const schema = interrupt.responseSchema as JsonObject | undefined;
  // The agent may have put its model's words into the message.
  const message = interrupt.message?.trim() && asPlainText(interrupt.message);
  const text =
    message || (call ? defaultApprovalText({ tool: call.function.name }) : asPlainText(interrupt.reason));
  const decision = decisionOf(interrupt);
  if (!decision) {
    const question: QuestionInput = schema ? { text, schema } : { text };
    return [{ id, notAfter, question, data: { ...data, role: "value" } }];
  }

  const { yes, ...shape } = decision;
  const inputSchema = yes.properties?.editedArgs;
  const question: QuestionInput = call
    ? {
        kind: "approval",
        text,
        tool: call.function.name,
        input: inputOf(call),
        editable: !!inputSchema,
        inputSchema,
      }
    : { kind: "review", text };
  const gate = { id, notAfter, question, data: { ...data, ...shape, role: "decision" as const } };

  const required = (yes.required ?? []).filter((name) => name !== "approved");
  if (required.length === 0) return [gate];
  const properties = Object.fromEntries(required.map((name) => [name, yes.properties?.[name] ?? {}]));
  const details = { text, schema: { type: "object", properties, required } };
  return [
    gate,
    { id: `${id}/details`, notAfter, timeoutMs: null, question: details, data: { ...data, role: "details" } },
  ];
}

/** How to say yes and no, if that is what the interrupt asks for. */
function decisionOf({ responseSchema: schema, reason, toolCallId }: Interrupt) {
  const isYesOrNo = reason === "confirmation" || (toolCallId !== undefined && !reason.includes("input"));
  const nothingMore: ObjectSchema = {};
  if (!schema && toolCallId !== undefined)
    return isYesOrNo ? { yes: nothingMore, reasonKey: "reason" } : undefined;
  if (!schema || schema.type === "boolean")
    return isYesOrNo ? { yes: nothingMore, isBoolean: true } : undefined;

  const branches = [schema.oneOf ?? schema.anyOf ?? schema].flat().filter(isRecord) as ObjectSchema[];
  const allowing = (approved: boolean) =>
    branches.find(({ properties }) => properties?.approved && properties.approved.const !== !approved);
  const yes = allowing(true);
  if (!yes) return undefined;
  const no = allowing(false);
  const listed = ["reason", "feedback"].find((name) => no?.properties?.[name]);
  return { yes, reasonKey: listed ?? (no?.additionalProperties === false ? undefined : "reason") };
}

function expiryOf({ id, expiresAt }: Interrupt): number | undefined {
  if (expiresAt === undefined) return undefined;
  const time = Date.parse(expiresAt);
  if (!Number.isNaN(time)) return Math.max(time, 1);
  throw new AskbackError(
    "bad_interrupt",
    `The interrupt ${JSON.stringify(id)} was not asked, because its expiresAt, ${JSON.stringify(expiresAt)}, is not an ISO 8601 time.`,
  );
}
