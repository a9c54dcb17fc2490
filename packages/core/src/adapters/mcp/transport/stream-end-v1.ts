import type { SendOptions, Transport } from "./types";

/** The private members of version 1's `StreamableHTTPClientTransport` through which a request's stream passes. */
interface TransportV1 extends Transport {
  _reconnectionOptions: { maxRetries: number };
  _handleSseStream: (stream: ReadableStream | null, options: SendOptions, isReconnectable: boolean) => void;
  _scheduleReconnection: (options: SendOptions, attemptCount?: number) => void;
}

interface WatchedRequest {
  /** The server has numbered its events, so the SDK will try to resume the stream. */
  isResumable: boolean;
  onStreamEnd: () => void;
}

/**
 * Makes version 1 of the SDK call `onRequestStreamEnd`, as version 2 does. It has no public way to tell a request's
 * stream from the standing one, whose loss is harmless. Returns the way to undo it.
 */
export function reportStreamEnds(transport: Transport): () => void {
  if (!isStreamableHttpV1(transport)) return () => {};
  const { send, _handleSseStream, _scheduleReconnection } = transport;
  // Of a request's options, the SDK hands only `onresumptiontoken` on to its streams, so that is the key.
  const requests = new Map<unknown, WatchedRequest>();

  transport.send = (message, options) => {
    if (!options?.onRequestStreamEnd) return send.call(transport, message, options);
    const request = { isResumable: false, onStreamEnd: options.onRequestStreamEnd };
    const onresumptiontoken = (token: string) => {
      request.isResumable = true;
      options.onresumptiontoken?.(token);
    };
    requests.set(onresumptiontoken, request);
    return send.call(transport, message, { ...options, onresumptiontoken });
  };
  transport._handleSseStream = (stream, options, isReconnectable) => {
    const request = requests.get(options.onresumptiontoken);
    const watched = stream && request ? watchEnd(stream, request) : stream;
    _handleSseStream.call(transport, watched, options, isReconnectable);
  };
  transport._scheduleReconnection = (options, attemptCount = 0) => {
    _scheduleReconnection.call(transport, options, attemptCount);
    const hasGivenUp = attemptCount >= transport._reconnectionOptions.maxRetries;
    if (hasGivenUp) requests.get(options.onresumptiontoken)?.onStreamEnd();
  };

  return () => {
    Object.assign(transport, { send, _handleSseStream, _scheduleReconnection });
  };
}

function isStreamableHttpV1(transport: Transport): transport is TransportV1 {
  return "_handleSseStream" in transport && !transport.hasPerRequestStream;
}

function watchEnd(stream: ReadableStream, request: WatchedRequest): ReadableStream {
  const { readable, writable } = new TransformStream();
  function afterEnd() {
    // The timer lets the SDK parse the last events, which may hold the reply.
    setTimeout(() => {
      if (!request.isResumable) request.onStreamEnd();
    });
  }
  stream.pipeTo(writable).then(afterEnd, afterEnd);
  return readable;
}
