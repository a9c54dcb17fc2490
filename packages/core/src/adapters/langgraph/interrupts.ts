import type { StateSnapshot } from "@langchain/langgraph";
import type { ExternalInterrupt } from "../../agent/external/types";
import { canonicalJson, isRecord, type Json, type JsonObject } from "../../json";
import { defaultApprovalText } from "../../question/default-text";
import type { QuestionInput } from "../../question/types";
import { ASK_USER_INTERRUPT } from "./ask-user";
import { messagesIn, openCalls } from "./thread";

/** Which of LangGraph's interrupts an answer belongs to, and how that wants it. */
export type Origin =
  | { interruptId: string; type: "value" | "ask_user" }
  | { interruptId: string; type: "batched" | "per_call"; tool: string; allowed: string[] };

export interface OpenInterrupt {
  id: string;
  node: string;
  value: unknown;
  schema: JsonObject | undefined;
}

interface Action {
  name: string;
  args: JsonObject;
  description?: string;
}

interface BatchedRequest {
  actionRequests: Action[];
  reviewConfigs: { actionName: string; allowedDecisions: string[]; argsSchema?: JsonObject }[];
}

interface DecisionSchema {
  oneOf?: DecisionSchema[];
  anyOf?: DecisionSchema[];
  properties: { type: { const: string }; edited_action?: { properties: { args: JsonObject } } };
}

/** A task that has gone on may still list the interrupt that it was answered at. */
export function interruptsIn(thread: StateSnapshot): OpenInterrupt[] {
  return thread.tasks.flatMap(({ name, interrupts }) =>
    interrupts.flatMap(({ id, value, response_schema }) =>
      id ? { id, node: name, value, schema: response_schema as JsonObject | undefined } : [],
    ),
  );
}

/** What to ask for one interrupt. Whatever stands for a tool call has that call's id. */
export function toInterrupts(open: OpenInterrupt, thread: StateSnapshot): ExternalInterrupt<Origin>[] {
  const { id: interruptId, value } = open;
  const payload = isRecord(value) ? value : {};

  if (payload.type === ASK_USER_INTERRUPT) {
    const id = String(payload.callId ?? interruptId);
    return [{ id, askUser: payload.args ?? {}, data: { interruptId, type: "ask_user" } }];
  }
  if (payload.type === "tool_approval" && open.schema) return [perCallApproval(open)];
  if (Array.isArray(payload.actionRequests) && Array.isArray(payload.reviewConfigs)) {
    return batchedApprovals(open, thread);
  }
  return [{ id: interruptId, question: questionFor(open), data: { interruptId, type: "value" } }];
}

function perCallApproval({ id: interruptId, value, schema }: OpenInterrupt): ExternalInterrupt<Origin> {
  const action = value as Action & { tool_call_id: string };
  const union = schema as unknown as DecisionSchema;
  const decisions = (union.oneOf ?? union.anyOf ?? [union]).map(({ properties }) => properties);
  const allowed = decisions.map(({ type }) => type.const);
  const inputSchema = decisions.find(({ type }) => type.const === "edit")?.edited_action?.properties.args;
  return {
    id: action.tool_call_id,
    question: questionForAction(action, allowed, inputSchema),
    data: { interruptId, type: "per_call", tool: action.name, allowed },
  };
}

function batchedApprovals({ id: interruptId, value }: OpenInterrupt, thread: StateSnapshot) {
  const { actionRequests, reviewConfigs } = value as BatchedRequest;
  const unmatched = openCalls(messagesIn(thread.values));
  return actionRequests.map((action, index): ExternalInterrupt<Origin> => {
    const config = reviewConfigs.find(({ actionName }) => actionName === action.name);
    const allowed = config?.allowedDecisions ?? [];
    // The request names no call ids. A subgraph's calls are not among the messages, and go by their place.
    const at = unmatched.findIndex(
      ({ name, args }) => name === action.name && canonicalJson(args as Json) === canonicalJson(action.args),
    );
    const [call] = at < 0 ? [] : unmatched.splice(at, 1);
    return {
      id: call?.id ?? `${interruptId}/${index}`,
      question: questionForAction(action, allowed, config?.argsSchema),
      data: { interruptId, type: "batched", tool: action.name, allowed },
    };
  });
}

function questionForAction(action: Action, allowed: string[], inputSchema?: JsonObject): QuestionInput {
  const { name: tool, args: input, description = "" } = action;
  const editable = allowed.includes("edit");
  // The middleware's default description ends with the name and the arguments, which the card shows anyway.
  const ownText = description.includes(`\n\nTool: ${tool}\nArgs: `) ? "" : description.trim();
  if (editable || allowed.includes("approve")) {
    const text = ownText || defaultApprovalText({ tool });
    return { kind: "approval", text, tool, input, editable, inputSchema };
  }
  if (allowed.includes("respond")) return { text: withDetails(ownText || tool, input) };
  throw new TypeError(`The allowedDecisions of "${tool}" need "approve", "edit" or "respond".`);
}

const TEXT_KEYS = ["question", "message", "text", "prompt", "description"];
const CHOICE_KEYS = ["choices", "options"];

/** The question for an `interrupt()` in the app's own code. */
function questionFor({ node, value, schema }: OpenInterrupt): QuestionInput {
  const { text, choices, details } = readPayload(value);
  const meta = typeof value === "string" ? undefined : value;
  if (schema?.type === "boolean") {
    const asked = text ?? defaultApprovalText({ tool: node });
    return { kind: "approval", text: asked, tool: node, input: details ?? {}, editable: false, meta };
  }
  const shown = withDetails(text ?? `${node} needs an answer.`, details);
  if (schema) return { text: shown, schema, meta };
  if (choices) return { text: shown, choices, allowFreeform: false, meta };
  if (typeof value === "string") return { text: shown };
  // Nothing says what this code expects. It may well test for true, and would take the text "no" as a yes.
  return { text: shown, schema: {}, meta };
}

function readPayload(value: unknown): { text?: string; choices?: string[]; details?: unknown } {
  if (typeof value === "string") return { text: value.trim() || undefined };
  if (!isRecord(value)) return { details: value ?? undefined };
  const entries = Object.entries(value);
  const text = entries.find(([key, field]) => TEXT_KEYS.includes(key) && isText(field));
  const choices = entries.find(([key, field]) => CHOICE_KEYS.includes(key) && isTextList(field));
  const rest = entries.filter((entry) => entry !== text && entry !== choices);
  return {
    text: text?.[1] as string | undefined,
    choices: choices?.[1] as string[] | undefined,
    details: rest.length ? Object.fromEntries(rest) : undefined,
  };
}

const isText = (value: unknown) => typeof value === "string" && value.trim() !== "";
const isTextList = (value: unknown) => Array.isArray(value) && value.length > 0 && value.every(isText);

/** No line of JSON starts with a backtick, so the details cannot close their fence. */
function withDetails(text: string, details: unknown): string {
  return details === undefined ? text : `${text}\n\n\`\`\`json\n${JSON.stringify(details, null, 2)}\n\`\`\``;
}
