import type { Transport } from "./types";

/**
 * Calls `onLost` when the reply to a call of this tool can no longer come. Returns the way to stop watching.
 *
 * Over HTTP a reply comes on a stream. When that breaks and cannot be resumed, the SDK leaves the call waiting for
 * its timeout, which askback turns off.
 */
export function watchForLostReply(transport: Transport, toolName: string, onLost: () => void): () => void {
  const { send, onmessage, onerror } = transport;
  // One call can take several requests: from protocol 2026-07-28 on, each answer to a question is a new one.
  const awaitedIds = new Set<unknown>();

  transport.send = (message, options) => {
    const isOurCall = message.method === "tools/call" && message.params?.name === toolName;
    if (!isOurCall) return send.call(transport, message, options);
    awaitedIds.add(message.id);
    const onRequestStreamEnd = () => {
      options?.onRequestStreamEnd?.();
      if (awaitedIds.has(message.id)) onLost();
    };
    return send.call(transport, message, { ...options, onRequestStreamEnd });
  };
  transport.onmessage = (message, extra) => {
    const isReply = message.method === undefined;
    if (isReply) awaitedIds.delete(message.id);
    onmessage?.(message, extra);
  };
  transport.onerror = (error) => {
    onerror?.(error);
    // The older HTTP+SSE transport has one stream for all replies, and never resumes it.
    if (error.message.startsWith("SSE error") && awaitedIds.size > 0) onLost();
  };

  return () => {
    Object.assign(transport, { send, onmessage, onerror });
  };
}
