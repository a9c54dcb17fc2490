import { askUserTool } from "../../agent/ask-user/tool";
import { isRecord, type JsonObject } from "../../json";
import { DEFAULT_TIMEOUT_MS } from "../../limits";
import { outcomeText } from "../../question/text/outcome";
import { askUser, restated, type Asker } from "../ask-user";
import { elicit, type Elicitation, type ElicitationResult } from "../elicitation";
import { approvalOf, type PermissionRequest } from "./permission";

interface PlanRequest {
  summary: string;
  planContent?: string;
  actions: string[];
}

type Permission =
  | { kind: "approve-once" }
  | { kind: "reject"; feedback?: string }
  | { kind: "user-not-available" }
  | { kind: "no-result" };

/** The part of a Copilot session's configuration that asks a person. */
export interface CopilotOptions {
  tools: {
    name: string;
    description: string;
    parameters: JsonObject;
    overridesBuiltInTool: true;
    skipPermission: true;
    defer: "never";
    handler(
      input: unknown,
      invocation: { signal?: AbortSignal },
    ): Promise<string | { resultType: "failure"; textResultForLlm: string; error: string }>;
  }[];
  onPermissionRequest(request: PermissionRequest): Promise<Permission>;
  onElicitationRequest(request: Elicitation): Promise<ElicitationResult>;
  onExitPlanModeRequest(
    request: PlanRequest,
  ): Promise<{ approved: boolean; selectedAction?: string; feedback?: string }>;
  /** Closes the cards of a turn that was aborted. If you have an `onEvent` of your own, call this from it. */
  onEvent(event: { type: string; agentId?: string; data?: unknown }): void;
}

/** The ways out of plan mode that keep asking for permission. A yes to a plan is no yes to autopilot. */
const SUPERVISED = ["interactive", "exit_only"];

/** Spread into `createSession` or `resumeSession`, once for each session, to show its questions in `chat`. */
export function copilotOptions(
  chat: Asker,
  options: {
    /** How long questions and forms stay open. Approvals wait for ever. @default 300_000 */
    askUserTimeoutMs?: number | null;
  } = {},
): CopilotOptions {
  if (typeof chat?.ask !== "function") {
    throw new TypeError("copilotOptions needs a chat that can ask: one from server.chat or createChat.");
  }
  const { askUserTimeoutMs: timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  // Only a tool is given a signal, so the handlers get theirs from the session's events.
  const open = new Map<AbortController, string | undefined>();

  async function untilAborted<T>(work: (signal: AbortSignal) => Promise<T>, toolCallId?: string) {
    const controller = new AbortController();
    open.set(controller, toolCallId);
    try {
      return await work(controller.signal);
    } finally {
      open.delete(controller);
    }
  }

  return {
    tools: [
      {
        ...askUserTool,
        overridesBuiltInTool: true,
        skipPermission: true,
        defer: "never",
        async handler(input, { signal }) {
          const result = await askUser(chat, input, { signal, timeoutMs });
          if ("error" in result) return { resultType: "failure", textResultForLlm: result.error, ...result };
          return result.closed.map(result.closed.length > 1 ? restated : outcomeText).join("\n\n");
        },
      },
    ],
    onPermissionRequest: (request) =>
      untilAborted(async (signal): Promise<Permission> => {
        const { status, feedback } = await chat.ask(approvalOf(request), { signal });
        // Copilot has settled the request itself, and logs an error for a second reply.
        if (signal.aborted) return { kind: "no-result" };
        if (status === "answered") return { kind: "approve-once" };
        if (status === "declined" || status === "superseded") return { kind: "reject", feedback };
        return { kind: "user-not-available" };
      }, request.toolCallId),
    onElicitationRequest: (request) =>
      untilAborted((signal) => elicit((...args) => chat.ask(...args), request, { signal, timeoutMs })),
    async onExitPlanModeRequest({ summary, planContent, actions }) {
      const text = [...new Set([summary, planContent])].filter(Boolean).join("\n\n") || "The plan is empty.";
      const { status, feedback } = await untilAborted((signal) =>
        chat.ask({ kind: "review", title: "Plan", text }, { signal }),
      );
      if (status !== "answered") return { approved: false, feedback };
      return { approved: true, selectedAction: SUPERVISED.find((name) => actions.includes(name)), feedback };
    },
    onEvent({ type, agentId, data }) {
      const over = !agentId && (type === "abort" || type === "session.shutdown");
      const decided = type === "permission.completed" && isRecord(data) ? data.toolCallId : undefined;
      for (const [controller, toolCallId] of open) {
        if (over || (decided !== undefined && decided === toolCallId)) controller.abort();
      }
    },
  };
}
