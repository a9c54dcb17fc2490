import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { isSameJson } from "../../json";
import type { Chat, ChatState, LocalChat } from "../../protocol/types";
import { askAsText, canAskAsText } from "../../question/text/ask";
import { DECLINE } from "../../question/text/conversation";
import type { OnAskUser, Question } from "../../question/types";
import { terminalHandler } from "./ask";
import { openTerminal, print, readLine, takeKeys, type TerminalOptions } from "./line";
import { transcript } from "./transcript";

const ownQuestions = ({ pending }: ChatState) => pending.filter(({ canAnswer }) => canAnswer !== false);

/** The next question for this user: one that the terminal can ask, or else one that needs the app. */
function nextQuestion(state: ChatState): Question | undefined {
  const own = ownQuestions(state);
  return own.find(canAskAsText) ?? own[0];
}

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
  const ask = terminalHandler(terminal, cancel);
  /** Typed during a run. It starts the next message, and never answers a question. */
  let typedAhead = "";
  let piped: AsyncIterableIterator<string> | undefined;

  /** A signal that aborts once the state passes a test. */
  function abortWhen(test: (state: ChatState) => unknown) {
    const controller = new AbortController();
    const stop = chat.subscribe((state) => {
      if (test(state)) controller.abort();
    });
    return { signal: controller.signal, stop };
  }

  async function nextChange() {
    const { status, error } = chat.getConnection();
    if (status === "closed" && error) throw error;
    const { signal, stop } = abortWhen(() => true);
    function keepTyped(text: string) {
      // What is typed at a question that needs the app may be its secret, and must not become a message.
      if (!nextQuestion(chat.getState())) typedAhead += text;
    }
    const release = input.isTTY ? takeKeys(terminal, keepTyped, cancel) : undefined;
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    release?.();
    stop();
  }

  async function answer(question: Question) {
    const { id } = question;
    const { signal, stop } = abortWhen((state) => !ownQuestions(state).some((open) => open.id === id));
    // Only without a TTY does a question that needs the app come here, and then every question is declined.
    const asking = canAskAsText(question) ? askAsText(question, ask, { signal }) : Promise.resolve(DECLINE);
    const decision = await asking.finally(stop);
    if (signal.aborted) return;
    const result = await ("answer" in decision
      ? chat.answer(id, decision.answer)
      : chat.decline(id, decision.decline));
    if (result.ok || result.reason === "closed") return;
    // It was escalated, or they approved it elsewhere, as they answered. The transcript will say so.
    if (result.reason === "forbidden" && result.question?.canAnswer === false) return;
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
    // A background approval can get a vote, or close and start a run, while the person types.
    const { pending } = chat.getState();
    const { signal, stop } = abortWhen((state) => nextQuestion(state) || !isSameJson(state.pending, pending));
    print(terminal, "\n");
    const draft = stripVTControlCharacters(typedAhead).replace(/[\r\n]+/g, " ");
    typedAhead = "";
    const line = await readLine(terminal, "> ", signal, draft).finally(stop);
    if ("text" in line) return line.text;
    if (line.ended !== "abort") return undefined;
    // What is typed as a question appears may be meant for it.
    if (!nextQuestion(chat.getState())) typedAhead = line.draft ?? draft;
    return "";
  }

  if (local) local.onAskUser = leaveOpen;
  const keepOpen = chat.subscribe(() => {});
  try {
    while (chat.getState().status === "loading") await nextChange();
    const show = transcript(terminal, chat.getState());
    for (;;) {
      const state = chat.getState();
      show(state);
      const question = nextQuestion(state);
      const { activeRun } = state;
      const isRunBusy = activeRun && (activeRun.working || (input.isTTY && !activeRun.paused));
      if (question && (canAskAsText(question) || !input.isTTY)) {
        await answer(question);
      } else if (question || isRunBusy) {
        await nextChange();
      } else {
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
