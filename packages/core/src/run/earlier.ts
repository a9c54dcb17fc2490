import { isPassingStoreError } from "../log/pages";
import { isDamagedLog } from "../stores/errors";
import { halt, sleep } from "../timers";
import { chatSoFar, type ChatSoFar, type ChatSoFarOptions } from "./history/chat-so-far";
import type { Scope } from "./scope";

const RETRY_MS = 500;

/** See `Steps.chatSoFar`. Like a write, it outlasts a store that is down. */
export async function readChatSoFar(scope: Scope, options: ChatSoFarOptions): Promise<ChatSoFar> {
  if (!scope.isOutermost) return { messages: [], isPartial: false };
  const { session, scheduler } = scope.execution;
  const markIdle = scheduler.markBusy();
  try {
    for (let attempt = 0; scope.isLive; attempt++) {
      try {
        const earlier = await chatSoFar(session.log, scope.run, options);
        if (scope.isLive) return earlier;
      } catch (error) {
        if (!isPassingStoreError(error) || isDamagedLog(error)) throw error;
        if (attempt === 0) session.report(error, "store");
        await sleep(RETRY_MS);
      }
    }
  } finally {
    markIdle();
  }
  return halt();
}
