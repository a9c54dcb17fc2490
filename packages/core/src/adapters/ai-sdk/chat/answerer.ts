import { AskbackError } from "../../../errors";
import type { AnswerResult, ClosedQuestion, Issue, Question } from "../../../question/types";
import { checkAnswer } from "../../../question/validate";
import { refusalText } from "../../../run/history/sentences";
import { isAskUser, isToolPart, type ToolPart, type UiMessage } from "./parts";
import { questionsIn, readCall, toOutput, type Held, type Outcome } from "./questions";
import { supersede } from "./supersede";

/** What `useChat` returns, as far as askback uses it. */
export interface UiChat {
  messages: UiMessage[];
  setMessages(update: never): void;
  sendMessage(message: never, options?: never): Promise<void>;
  stop(): Promise<void>;
  addToolOutput(result: never): unknown;
  addToolApprovalResponse(response: { id: string; approved: boolean; reason?: string }): unknown;
}

/** Those members as askback calls them. The SDK's own types depend on the app's tools, which are unknown here. */
interface Callable extends UiChat {
  setMessages(update: (messages: UiMessage[]) => UiMessage[]): void;
  sendMessage(message: object, options?: unknown): Promise<void>;
  addToolOutput(result: { tool: string } & Omit<ToolPart, "type">): unknown;
}

/** The `ask_user` calls that wait but cannot be shown, each with the reason. */
function unreadableCalls(messages: UiMessage[]): { key: string; toolCallId: string; errorText: string }[] {
  const message = messages.at(-1);
  if (!message) return [];
  return message.parts.filter(isToolPart).flatMap((part) => {
    if (!isAskUser(part) || part.state !== "input-available") return [];
    const read = readCall(part);
    const { toolCallId } = part;
    return "error" in read ? [{ key: `${message.id}/${toolCallId}`, toolCallId, errorText: read.error }] : [];
  });
}

/** Closes the questions of a `useChat`, each once. `onHeld` hears of the answers that wait for others. */
export class Answerer {
  #held: Held = new Map();
  readonly #refused = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly onHeld: (held: Held) => void) {}

  answer(chat: UiChat, id: string, value: unknown): Promise<AnswerResult> {
    return this.#close(chat, id, (question) => {
      const checked = checkAnswer(question, value);
      if (!checked.ok) return { issues: checked.issues };
      const { ok, ...details } = checked;
      return { status: "answered", ...details };
    });
  }

  async decline(chat: UiChat, id: string, feedback: string | undefined): Promise<AnswerResult> {
    if (typeof (feedback ?? "") !== "string") {
      throw new AskbackError("bad_request", "Feedback must be a string, so the question is still open.");
    }
    return this.#close(chat, id, () => ({ status: "declined", feedback: feedback?.trim() || undefined }));
  }

  async send(chat: UiChat, message: string | { text?: string }, options: unknown): Promise<void> {
    const isText = typeof message === "string";
    const typed = isText ? message : (message.text ?? "");
    if (isText && !typed.trim()) {
      throw new AskbackError("bad_request", "A message needs text that is not blank, so nothing was sent.");
    }
    return this.#inTurn(chat, async (callable) => {
      // A reply that still streams would write its open calls back.
      await callable.stop();
      callable.setMessages((messages) => supersede(messages, typed, this.#held));
      // This settles only when the reply has ended, and a failure arrives as the chat's `error`.
      void callable.sendMessage(isText ? { parts: [{ type: "text", text: typed }] } : message, options);
    });
  }

  /** Tells the model why its call was not shown, such as that it asks for a secret. */
  refuseUnreadable(chat: UiChat): Promise<void> {
    return this.#inTurn(chat, async (callable) => {
      for (const { key, ...call } of unreadableCalls(callable.messages)) {
        if (this.#refused.has(key)) continue;
        this.#refused.add(key);
        await callable.addToolOutput({ tool: "ask_user", state: "output-error", ...call });
      }
    });
  }

  #close(chat: UiChat, id: string, decide: (question: Question) => Outcome | { issues: Issue[] }) {
    return this.#inTurn(chat, async (callable): Promise<AnswerResult> => {
      const found = findQuestion(latestMessages(callable), id, this.#held);
      if (!found) return { ok: false, reason: "unknown" };
      const { part, question, siblings } = found;
      if (question.status !== "pending") return { ok: false, reason: "closed", question };
      const outcome = decide(question);
      if ("issues" in outcome) return { ok: false, reason: "invalid", question, issues: outcome.issues };

      const closed = { ...question, ...outcome } as ClosedQuestion;
      const all = siblings.map((sibling) => (sibling === question ? closed : sibling));
      if (part.approval) {
        const approved = closed.status === "answered";
        const reason = approved ? undefined : refusalText(closed);
        await callable.addToolApprovalResponse({ id: part.approval.id, approved, reason });
      } else if (all.every(isClosed)) {
        const { toolCallId } = part;
        const output = toOutput(all);
        await callable.addToolOutput({ tool: "ask_user", toolCallId, state: "output-available", output });
      } else {
        this.#held = new Map([...this.#held, [id, outcome]]);
        this.onHeld(this.#held);
      }
      return { ok: true, question: closed };
    });
  }

  /** One change at a time, so that each sees the last. The SDK would let a second answer overwrite the first. */
  #inTurn<T>(chat: UiChat, change: (chat: Callable) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => change(chat as Callable));
    this.#queue = result.catch(() => {});
    return result;
  }
}

const isClosed = (question: Question): question is ClosedQuestion => question.status !== "pending";

/** `chat.messages` is as old as the last render. Only an updater is given the present ones. */
function latestMessages(chat: Callable): UiMessage[] {
  let latest = chat.messages;
  chat.setMessages((messages) => (latest = messages));
  return latest;
}

function findQuestion(messages: UiMessage[], id: string, held: Held) {
  for (const message of messages.toReversed()) {
    for (const part of message.parts.filter(isToolPart)) {
      const siblings = questionsIn(part, message, message === messages.at(-1), held);
      const question = siblings.find((sibling) => sibling.id === id);
      if (question) return { part, question, siblings };
    }
  }
}
