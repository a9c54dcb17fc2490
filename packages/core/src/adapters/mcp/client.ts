import * as z from "zod";
import type { Elicitation, ElicitationResult } from "../elicitation";

export interface McpToolInfo {
  name: string;
  title?: string;
  description?: string;
  inputSchema: object;
  /** The server's own word about the tool. Nothing checks it. */
  annotations?: { title?: string; readOnlyHint?: boolean; destructiveHint?: boolean };
  execution?: { taskSupport?: string };
}

/** A connected `Client` of `@modelcontextprotocol/client` 2 or `@modelcontextprotocol/sdk` 1. */
export interface McpClient {
  readonly transport?: object;
  listTools(params?: { cursor: string }): Promise<{ tools: McpToolInfo[]; nextCursor?: string }>;
  getProtocolEra?(): string | undefined;
  getServerVersion?(): { name: string; title?: string } | undefined;
  // The two versions differ in the arguments of these.
  callTool(...args: never[]): Promise<unknown>;
  setRequestHandler(...args: never[]): void;
}

interface CallOptions {
  signal: AbortSignal;
  timeout: number;
  onprogress(progress: { progress: number; total?: number; message?: string }): void;
}

export type CallTool = (
  params: { name: string; arguments: unknown },
  options: CallOptions,
) => Promise<unknown>;

interface EitherVersion {
  callTool(...args: unknown[]): Promise<unknown>;
  setRequestHandler(method: unknown, handler: unknown): void;
}

/** What a request handler gets in version 2, and in version 1. */
type HandlerContext = { mcpReq: { signal: AbortSignal } } | { signal: AbortSignal };

const ELICIT = "elicitation/create";

/** Takes over the client's elicitation requests, and gives one way to call a tool in both versions. */
export function attach(
  client: McpClient,
  onElicit: (request: Elicitation, signal: AbortSignal) => Promise<ElicitationResult>,
): CallTool {
  const sdk = client as EitherVersion;
  function handler({ params }: { params: Elicitation }, context: HandlerContext) {
    const { signal } = "mcpReq" in context ? context.mcpReq : context;
    return onElicit(params, signal);
  }

  try {
    sdk.setRequestHandler(ELICIT, handler);
    return (params, options) => sdk.callTool(params, options);
  } catch {
    // Version 1 wants a schema in place of the method's name.
  }
  try {
    sdk.setRequestHandler(z.object({ method: z.literal(ELICIT), params: z.looseObject({}) }), handler);
    return (params, options) => sdk.callTool(params, undefined, options);
  } catch (cause) {
    throw new TypeError(
      "mcpTools: the client did not declare the elicitation capability, so its server cannot ask anyone. " +
        "Create it with { capabilities: { elicitation: { form: {}, url: {} } } }.",
      { cause },
    );
  }
}

/** What the server calls itself. */
export function serverNameOf(client: McpClient): string {
  const server = client.getServerVersion?.();
  return server?.title?.trim() || server?.name.trim() || "unnamed";
}
