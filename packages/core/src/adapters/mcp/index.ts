import type { ApprovalOptions, Tool } from "../../agent/types";
import { DEFAULT_TIMEOUT_MS } from "../../limits";
import type { RunInfo } from "../../protocol/agent";
import { Call } from "./call";
import { serverNameOf, type McpClient, type McpToolInfo } from "./client";
import { connectionOf } from "./connection";
import { inputSchemaOf } from "../../question/json-schema/validate";
import { outputOf } from "./result";

type Approval = boolean | ApprovalOptions;

export interface McpToolsOptions {
  /** As on a tool, but a function also gets the server's description of the tool. @default true */
  needsApproval?:
    Approval | ((call: McpToolInfo & { input: unknown }, run: RunInfo) => Approval | Promise<Approval>);
  /** Put before each name, to keep the tools of two servers apart. */
  prefix?: string;
  /** How the server's questions name it. @default the title or name that the server gives itself */
  serverName?: string;
  /** How long the server's questions stay open. The client's other calls wait meanwhile. @default 300_000 */
  askUserTimeoutMs?: number | null;
}

/** The longest name of a tool that model providers take. */
const MAX_NAME_LENGTH = 64;

/** An MCP server's tools, for `defineAgent`. What the server asks during a call becomes a question in that chat. */
export async function mcpTools(
  client: McpClient,
  options: McpToolsOptions = {},
): Promise<Record<string, Tool>> {
  if (typeof client?.listTools !== "function") {
    throw new TypeError("mcpTools: the first argument is not an MCP client. Pass a connected `Client`.");
  }
  const { needsApproval, prefix = "", askUserTimeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const settings = { serverName: options.serverName || serverNameOf(client), askUserTimeoutMs };
  const connection = connectionOf(client);
  const tools = new Map<string, Tool>();

  for (const info of await connection.listTools()) {
    // These can run only as MCP tasks, so every plain call to one would fail.
    if (info.execution?.taskSupport === "required") continue;
    tools.set(freeName(prefix + info.name, tools), {
      title: info.title || info.annotations?.title || undefined,
      description: info.description || info.title || info.name,
      input: inputSchemaOf(info.inputSchema),
      needsApproval: approvalRuleFor(info, needsApproval),
      async execute(input, context) {
        const call = new Call(info.name, input, context, settings);
        const result = await connection.call(call);
        return outputOf(result, call.notes);
      },
    });
  }
  return Object.fromEntries(tools);
}

/** A call needs approval unless the app says otherwise. */
function approvalRuleFor(info: McpToolInfo, rule: McpToolsOptions["needsApproval"]): Tool["needsApproval"] {
  if (typeof rule !== "function") return rule ?? true;
  return async (input, run) => (await rule({ ...info, input }, run)) ?? true;
}

/** MCP allows names that model providers refuse. */
function freeName(wanted: string, taken: Map<string, unknown>): string {
  const base = wanted.replace(/[^\w-]/g, "_").slice(0, MAX_NAME_LENGTH) || "tool";
  // Stored calls and approvals hold these names, so the room left for the number must not change.
  const stem = base.slice(0, MAX_NAME_LENGTH - 6);
  let name = base;
  for (let number = 2; name === "ask_user" || taken.has(name); number++) name = `${stem}_${number}`;
  return name;
}
