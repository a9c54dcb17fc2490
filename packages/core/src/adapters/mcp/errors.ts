import { messageOf } from "../../errors";
import { isRecord } from "../../json";

/** A request that fails with one of these never left this machine. */
const UNREACHABLE_CODES: unknown[] = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

export function lostReplyError(serverName: string, cause?: unknown): Error {
  return new Error(
    `The connection to the MCP server "${serverName}" closed before it replied. The tool may have run, ` +
      "so check before you call it again.",
    { cause },
  );
}

/** In place of the SDK's and fetch's few words, says whether the tool may have run. Other errors stay as they are. */
export function explainConnectionError(error: unknown, serverName: string): unknown {
  const message = messageOf(error);
  const code = isRecord(error) && isRecord(error.cause) ? error.cause.code : undefined;
  if (message === "Not connected" || UNREACHABLE_CODES.includes(code)) {
    return new Error(`The MCP server "${serverName}" cannot be reached. The tool did not run.`, {
      cause: error,
    });
  }
  const isDropped = /^(fetch failed|terminated|(MCP error -32000: )?Connection closed)$/.test(message);
  return isDropped ? lostReplyError(serverName, error) : error;
}
