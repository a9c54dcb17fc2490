import { halt } from "../timers";
import { chatSoFar, type ChatSoFar, type ChatSoFarOptions } from "./history/chat-so-far";
import type { Scope } from "./scope";

/** See `Steps.chatSoFar`. Like a write, it outlasts a store that is down. */
export async function readChatSoFar(scope: Scope, options: ChatSoFarOptions): Promise<ChatSoFar> {
  if (!scope.isOutermost) return { messages: [], isPartial: false };
  const { session, scheduler } = scope.execution;
  const read = () => chatSoFar(session.log, scope.run, options);
  const markIdle = scheduler.markBusy();
  const earlier = await session.outlastOutage(read, () => scope.isLive).finally(markIdle);
  return earlier && scope.isLive ? earlier : halt();
}
