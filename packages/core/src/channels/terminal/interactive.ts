import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import type { Chat, ChatState, LocalChat } from "../../protocol/types";
import { askAsText } from "../../question/text/ask";
import type { OnAskUser, Question } from "../../question/types";
import { askAt } from "./ask";
import { openTerminal, print, readLine, takeKeys, type TerminalOptions } from "./line";
import { transcript } from "./transcript";

const nextQuestion = ({ pending }: ChatState) => pending.find(({ canAnswer }) => canAnswer !== false);

/** Being set is what offers `ask_user`. The loop below does the answering, as it does for a remote chat. */
const leaveOpen: OnAskUser = (_text, { signal }) =>
  new Promise((resolve) => signal.addEventListener("abort", () => resolve(null), { once: true }));

/**
 * Talks to a chat, local or remote, until the input ends. Ctrl-C cancels the run, or leaves when there is
 * none. Without a TTY each line is a message and every question is declined.
 */
export async function interactive(chat: Chat, options: TerminalOptions = {}): Promise<void> {
  const terminal = openTerminal(options);
  const { input } = terminal;
  const local = "onAskUser" in chat ? (chat as LocalChat) : undefined;
  const earlierHandler = local?.onAskUser;
  const cancel = () =>
    chat.cancel().catch((error: Error) => print(terminal, `[Not cancelled: ${error.message}]\n`));
  const ask = askAt(terminal, cancel);
  /** Typed during a run. It starts the next message, and never answers a question. */
  let typedAhead = "";
  let piped: AsyncIterableIterator<string> | undefined;

  /** A signal that aborts once the state passes a test. */
  function when(test: (state: ChatState) => unknown) {
    const controller = new AbortController();
    const stop = chat.subscribe((state) => test(state) && controller.abort());
    return { signal: controller.signal, stop };
  }

  async function changed() {
    const { status, error } = chat.getConnection();
    if (status === "closed" && error) throw error;
    const { signal, stop } = when(() => true);
    const release = input.isTTY ? takeKeys(terminal, (text) => (typedAhead += text), cancel) : undefined;
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    release?.();
    stop();
  }

  async function answer(question: Question) {
    const { id } = question;
    const { signal, stop } = when(({ pending }) => !pending.some((open) => open.id === id));
    const decision = await askAsText(question, ask, { signal }).finally(stop);
    if (signal.aborted) return;
    const result = await ("answer" in decision
      ? chat.answer(id, decision.answer)
      : chat.decline(id, decision.decline));
    if (result.ok || result.reason === "closed") return;
    const fault = result.issues?.[0]?.message ?? result.reason;
    // Asking again would get the same refusal for ever.
    if (result.reason !== "invalid")
      throw new Error(`The answer was refused (${fault}). The question is still open.`);
    print(terminal, `[Not accepted: ${fault}]\n`);
  }

  /** `undefined` when there will be no more. */
  async function readMessage(): Promise<string | undefined> {
    if (!input.isTTY) {
      if (!piped && !input.readable) return;
      piped ??= createInterface({ input, terminal: false })[Symbol.asyncIterator]();
      return (await piped.next()).value as string | undefined;
    }
    const { signal, stop } = when(nextQuestion);
    print(terminal, "\n");
    const draft = stripVTControlCharacters(typedAhead).replace(/[\r\n]+/g, " ");
    typedAhead = "";
    const line = await readLine(terminal, "> ", signal, draft).finally(stop);
    return "text" in line ? line.text : line.ended === "abort" ? "" : undefined;
  }

  if (local) local.onAskUser = leaveOpen;
  const keepOpen = chat.subscribe(() => {});
  try {
    while (chat.getState().status === "loading") await changed();
    const show = transcript(terminal, chat.getState());
    for (;;) {
      const state = chat.getState();
      show(state);
      const question = nextQuestion(state);
      if (question) await answer(question);
      else if (state.activeRun && (state.activeRun.working || (input.isTTY && !state.activeRun.paused)))
        await changed();
      else {
        const text = await readMessage();
        if (text === undefined) return;
        if (text.trim()) await chat.send(text);
      }
    }
  } finally {
    keepOpen();
    await piped?.return?.();
    if (local) local.onAskUser = earlierHandler;
  }
}
