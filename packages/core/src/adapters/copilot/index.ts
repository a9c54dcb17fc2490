import { askUserTool } from "../../agent/ask-user/tool";
import type { JsonObject } from "../../json";
import { DEFAULT_TIMEOUT_MS } from "../../limits";
import { outcomeText } from "../../question/text/outcome";
import { askUser, outcomeWithQuestion, type Asker } from "../ask-user";
import { elicit, type Elicitation, type ElicitationResult } from "../elicitation";
import { OpenRequests } from "./open-requests";
import { approvalOf, permissionOf, type Permission, type PermissionRequest } from "./permission";
import { planDecisionOf, reviewOf, type PlanRequest } from "./plan";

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
  onElicitationRequest(request: Elicitation & { elicitationSource?: string }): Promise<ElicitationResult>;
  onExitPlanModeRequest(
    request: PlanRequest,
  ): Promise<{ approved: boolean; selectedAction?: string; feedback?: string }>;
  /** Closes the cards that Copilot no longer waits for. If you have an `onEvent` of your own, call this from it. */
  onEvent(event: { type: string; agentId?: string; data?: unknown }): void;
}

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
  const requests = new OpenRequests();

  return {
    tools: [askUserToolFor(chat, timeoutMs)],
    onPermissionRequest(request) {
      return requests.handle("permission", request, async (signal): Promise<Permission> => {
        const approval = await chat.ask(approvalOf(request), { signal });
        // Copilot has settled the request itself, and logs an error for a second reply.
        return signal.aborted ? { kind: "no-result" } : permissionOf(approval);
      });
    },
    onElicitationRequest(request) {
      const serverName = request.elicitationSource;
      return requests.handle("elicitation", request, (signal) =>
        elicit(chat.ask.bind(chat), request, { signal, timeoutMs, serverName }),
      );
    },
    onExitPlanModeRequest(request) {
      return requests.handle("exit_plan_mode", request, async (signal) => {
        const review = await chat.ask(reviewOf(request), { signal });
        return planDecisionOf(review, request);
      });
    },
    onEvent: (event) => requests.onEvent(event),
  };
}

function askUserToolFor(chat: Asker, timeoutMs: number | null): CopilotOptions["tools"][number] {
  return {
    ...askUserTool,
    overridesBuiltInTool: true,
    skipPermission: true,
    defer: "never",
    async handler(input, { signal }) {
      const result = await askUser(chat, input, { signal, timeoutMs });
      if ("error" in result) {
        return { resultType: "failure", textResultForLlm: result.error, error: result.error };
      }
      const describe = result.closed.length > 1 ? outcomeWithQuestion : outcomeText;
      return result.closed.map((question) => describe(question)).join("\n\n");
    },
  };
}
