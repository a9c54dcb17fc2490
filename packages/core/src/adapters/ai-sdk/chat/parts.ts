// The messages of the AI SDK's `useChat`, as far as askback reads them. Versions 6 and 7 both fit.

export interface UiMessage {
  id: string;
  role: string;
  parts: UiPart[];
}

export interface UiPart {
  type: string;
}

export interface ToolPart extends UiPart {
  toolCallId: string;
  /** Only on a `dynamic-tool`. The others have the name in their type. */
  toolName?: string;
  title?: string;
  state:
    | "input-streaming"
    | "input-available"
    | "approval-requested"
    | "approval-responded"
    | "output-available"
    | "output-error"
    | "output-denied";
  input?: unknown;
  output?: unknown;
  errorText?: string;
  preliminary?: boolean;
  providerExecuted?: boolean;
  approval?: {
    id: string;
    approved?: boolean;
    reason?: string;
    requestReason?: string;
    /** The route decided it, and no person. */
    isAutomatic?: boolean;
  };
}

export function isToolPart(part: UiPart): part is ToolPart {
  return part.type === "dynamic-tool" || part.type.startsWith("tool-");
}

export function toolNameOf(part: ToolPart): string {
  return part.type === "dynamic-tool" ? (part.toolName ?? "") : part.type.slice("tool-".length);
}

export const isAskUser = (part: ToolPart) => toolNameOf(part) === "ask_user";

/** Whether the route cannot go on until this call has an answer or a result. */
export function isOpen(part: ToolPart): boolean {
  if (part.state === "approval-requested") return true;
  return part.state === "input-available" && !part.providerExecuted;
}

/** The calls of each model step in the last message, if that is the assistant's. */
function lastSteps(messages: UiMessage[]): ToolPart[][] {
  const message = messages.at(-1);
  if (message?.role !== "assistant") return [];
  const steps: ToolPart[][] = [[]];
  for (const part of message.parts) {
    if (part.type === "step-start") steps.push([]);
    else if (isToolPart(part)) steps.at(-1)?.push(part);
  }
  return steps;
}

/** A model that cannot form a question would otherwise be called for ever. */
const MOST_BAD_STEPS = 3;

function isBadStep(calls: ToolPart[]): boolean {
  return calls.length > 0 && calls.every((call) => isAskUser(call) && call.state === "output-error");
}

function isUnfinished(call: ToolPart): boolean {
  return isOpen(call) || call.state === "input-streaming" || call.preliminary === true;
}

/** Whether the model has yet to hear of how this call ended. */
function hasNews({ state, providerExecuted }: ToolPart): boolean {
  if (state === "approval-responded") return true;
  return !providerExecuted && (state === "output-available" || state === "output-error");
}

/**
 * For `sendAutomaticallyWhen`: true once each call of the last step has its answer, decision or result. It takes
 * the place of both of the AI SDK's predicates.
 */
export function whenAnswered({ messages }: { messages: UiMessage[] }): boolean {
  const steps = lastSteps(messages);
  if (steps.slice(-MOST_BAD_STEPS).filter(isBadStep).length === MOST_BAD_STEPS) return false;
  const calls = steps.at(-1) ?? [];
  return calls.some(hasNews) && !calls.some(isUnfinished);
}
