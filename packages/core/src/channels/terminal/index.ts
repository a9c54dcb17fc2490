import type { OnAskUser } from "../../question/types";
import { terminalHandler } from "./ask";
import { openTerminal, print, type TerminalOptions } from "./line";

export { interactive } from "./interactive";
export type { TerminalOptions };

/** Long enough for the signal to arrive, and for an app's handler to start cancelling. */
const SIGNAL_MS = 100;

/**
 * An `onAskUser` that asks in the terminal. Without a TTY it declines at once. Ctrl-C raises SIGINT as it
 * does anywhere else in the program. Chats that share one handler take turns.
 */
export function terminalAsk(options: TerminalOptions = {}): OnAskUser {
  const terminal = openTerminal(options);
  const ask = terminalHandler(terminal, async () => {
    process.kill(process.pid, "SIGINT");
    await new Promise((resolve) => setTimeout(resolve, SIGNAL_MS));
  });
  let previousPrompt: Promise<unknown> = Promise.resolve();
  return (text, context) => {
    const reply = previousPrompt.then(async () => {
      if (context.signal.aborted) return null;
      const line = await ask(text, context);
      // A handler is not told why it was stopped.
      const { escalate, approvals } = context.question;
      const ending = escalate || approvals ? "no longer waits for you" : "is closed";
      if (context.signal.aborted) print(terminal, `[This question ${ending}.]\n`);
      return line;
    });
    previousPrompt = reply.catch(() => {});
    return reply;
  };
}
