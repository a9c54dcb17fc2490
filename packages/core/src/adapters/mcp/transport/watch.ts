import { watchForLostReply } from "./lost-reply";
import { refuseSecretForms } from "./secret-forms";
import { reportStreamEnds } from "./stream-end-v1";
import type { Transport } from "./types";

interface CallWatcher {
  toolName: string;
  onReplyLost(): void;
  onFormRefused(reason: string): void;
}

/** Watches a client's transport during one call, for what the client does not report. Returns the way to stop. */
export function watchTransport(clientTransport: object | undefined, watcher: CallWatcher): () => void {
  if (!clientTransport) return () => {};
  const transport = clientTransport as Transport;
  // Each wraps the transport's members as the one before left them, so they are undone last to first.
  const undoSteps = [
    reportStreamEnds(transport),
    refuseSecretForms(transport, watcher.onFormRefused),
    watchForLostReply(transport, watcher.toolName, watcher.onReplyLost),
  ];
  return () => undoSteps.reverse().forEach((undo) => undo());
}
