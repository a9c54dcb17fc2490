import type { ApprovalOptions, Tool } from "../../agent/types";
import type { RunInfo } from "../../protocol/agent";
import { DEFAULT_TIMEOUT_MS } from "../../limits";
import { listAll, type McpClient, type McpToolInfo } from "./client";
import { connectionOf } from "./connection";
import { outputOf } from "./result";
import { inputSchemaOf } from "./schema";

type Approval = boolean | ApprovalOptions;

export interface McpToolsOptions {
  /** As on a tool, but a function also gets the server's description of the tool. @default true */
  needsApproval?:
    Approval | ((call: McpToolInfo & { input: unknown }, run: RunInfo) => Approval | Promise<Approval>);
  /** Put before each name, to keep the tools of two servers apart. */
  prefix?: string;
  /** How long the server's questions stay open. The client's other calls wait meanwhile. @default 300_000 */
  askUserTimeoutMs?: number | null;
}

/** An MCP server's tools, for `defineAgent`. What the server asks during a call becomes a question in that chat. */
export async function mcpTools(
  client: McpClient,
  options: McpToolsOptions = {},
): Promise<Record<string, Tool>> {
  if (typeof client?.listTools !== "function") {
    throw new TypeError("mcpTools: the first argument is not an MCP client. Pass a connected `Client`.");
  }
  const { needsApproval, prefix = "", askUserTimeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const call = connectionOf(client);
  const tools = new Map<string, Tool>();

  for (const info of await listAll(client)) {
    // These can run only as MCP tasks, so every plain call to one would fail.
    if (info.execution?.taskSupport === "required") continue;
    tools.set(freeName(prefix + info.name, tools), {
      description: info.description || info.title || info.name,
      input: inputSchemaOf(info.inputSchema),
      needsApproval:
        typeof needsApproval === "function"
          ? async (input, run) => (await needsApproval({ ...info, input }, run)) ?? true
          : (needsApproval ?? true),
      execute: async (input, context) => outputOf(await call(info.name, input, context, askUserTimeoutMs)),
    });
  }
  return Object.fromEntries(tools);
}

/** MCP allows names that model providers refuse. */
function freeName(wanted: string, taken: Map<string, unknown>) {
  const base = wanted.replace(/[^\w-]/g, "_").slice(0, 64) || "tool";
  let name = base;
  for (let n = 2; name === "ask_user" || taken.has(name); n++) name = `${base.slice(0, 58)}_${n}`;
  return name;
}
