export interface JsonRpcMessage {
  id?: string | number;
  method?: string;
  params?: { name?: unknown };
  result?: { inputRequests?: unknown };
}

export interface SendOptions {
  onresumptiontoken?: (token: string) => void;
  /** Called when the request's stream has ended and will not be resumed, with or without a reply. */
  onRequestStreamEnd?: () => void;
}

/** The part of the SDK's `Transport` that askback uses. */
export interface Transport {
  /** Set by version 2's Streamable HTTP transport, which calls `onRequestStreamEnd`. */
  hasPerRequestStream?: boolean;
  send: (message: JsonRpcMessage, options?: SendOptions) => Promise<void>;
  onmessage?: (message: JsonRpcMessage, extra?: unknown) => void;
  onerror?: (error: Error) => void;
}
