import * as z from "zod";
import { messageOf } from "../../../errors";
import { isRecord } from "../../../json";

/**
 * Neither version of the SDK can start a new session on a connected client, so this uses three of their private
 * fields, which are the same in both. The tests in interop/ run it against each.
 */
interface SessionClient {
  transport: {
    _sessionId?: string;
    protocolVersion?: string;
    setProtocolVersion(version: string): void;
  };
  _capabilities: unknown;
  _clientInfo: unknown;
  request<T>(request: object, result: z.ZodType<T>, options: { timeout: number }): Promise<T>;
  notification(notification: object): Promise<void>;
}

const INITIALIZE_TIMEOUT_MS = 10_000;

/** Keeps a Streamable HTTP client in a session: MCP tells a client to start a new one when the server ends its own. */
export class Session {
  readonly #client: { transport?: object };
  readonly #onRenewed: () => void;
  #renewal: Promise<void> | undefined;

  constructor(client: { transport?: object }, onRenewed: () => void) {
    this.#client = client;
    this.#onRenewed = onRenewed;
  }

  /** A request that was turned away for its session has not run, so it is sent once more, in a new session. */
  async send<T>(request: () => Promise<T>): Promise<T> {
    if (this.#renewal) await this.#renewal;
    const sessionId = this.#currentId();
    try {
      return await request();
    } catch (error) {
      if (sessionId === undefined || !isSessionRefusal(error)) throw error;
      // Another request may have met the same refusal first.
      if (this.#currentId() === sessionId) this.#renewal ??= this.#renew();
      await this.#renewal;
      return request();
    }
  }

  #currentId(): unknown {
    const { transport } = this.#client;
    return isRecord(transport) ? transport.sessionId : undefined;
  }

  async #renew(): Promise<void> {
    try {
      await initialize(this.#client as SessionClient);
      this.#onRenewed();
    } catch (cause) {
      const reason = messageOf(cause);
      throw new Error(`The MCP server ended its session, and a new one could not be started: ${reason}`, {
        cause,
      });
    } finally {
      this.#renewal = undefined;
    }
  }
}

function isSessionRefusal(error: unknown): boolean {
  // A tool that has run can fail with the code 404 too. Only the transport's own error has these words.
  if (!isRecord(error) || !/^(Streamable HTTP error: )?Error POSTing/.test(messageOf(error))) return false;
  const status = error.status ?? error.code;
  // MCP says 404. The SDK's examples, which many servers copy, say 400 "No valid session ID".
  return status === 404 || (status === 400 && /session/i.test(messageOf(error)));
}

async function initialize(client: SessionClient): Promise<void> {
  const { transport } = client;
  const endedId = transport._sessionId;
  const params = {
    protocolVersion: transport.protocolVersion,
    capabilities: client._capabilities,
    clientInfo: client._clientInfo,
  };
  transport._sessionId = undefined;
  try {
    const { protocolVersion } = await client.request(
      { method: "initialize", params },
      z.looseObject({ protocolVersion: z.string() }),
      { timeout: INITIALIZE_TIMEOUT_MS },
    );
    transport.setProtocolVersion(protocolVersion);
    await client.notification({ method: "notifications/initialized" });
  } catch (error) {
    // With the old id, the next request is refused again, and so tries again.
    transport._sessionId = endedId;
    throw error;
  }
}
