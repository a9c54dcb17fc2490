import { isRecord } from "../../json";
import type { McpClient, McpToolInfo } from "./client";

const MAX_PAGES = 1000;
/** JSON-RPC's "invalid params" and "internal error": what servers say of a cursor that they cannot read. */
const BAD_CURSOR_CODES: unknown[] = [-32602, -32603];

/** Every page of the server's tools. Only a missing cursor ends the list: an empty one is a cursor like any other. */
export async function listTools(client: McpClient): Promise<McpToolInfo[]> {
  const tools = new Map<string, McpToolInfo>();
  const usedCursors = new Set<string>();
  let page = await client.listTools();
  for (;;) {
    for (const tool of page.tools) tools.set(tool.name, tool);
    const cursor = page.nextCursor;
    if (typeof cursor !== "string" || usedCursors.has(cursor)) return [...tools.values()];
    usedCursors.add(cursor);
    if (usedCursors.size >= MAX_PAGES) {
      throw new Error(`mcpTools: the server's list of tools did not end within ${MAX_PAGES} pages.`);
    }
    page = await pageAt(client, cursor);
  }
}

async function pageAt(client: McpClient, cursor: string) {
  try {
    return await client.listTools({ cursor });
  } catch (error) {
    // Some servers do mean the end by an empty cursor, and refuse to get it back.
    if (cursor === "" && isRecord(error) && BAD_CURSOR_CODES.includes(error.code)) return { tools: [] };
    throw error;
  }
}
