import { createView, optional } from "../client/view";
import { AskbackError } from "../errors";
import { randomId } from "../id";
import { isRecord, toJson } from "../json";
import type { ChatLog } from "../log/chat-log";
import { Transcript } from "../log/transcript";
import * as verbs from "../log/verbs";
import { viewerOf } from "../protocol/access";
import { emptyState } from "../protocol/reducer";
import type { ChatState, Complete, LocalChat, SendOptions, User } from "../protocol/types";
import { toSpec } from "../question/input";
import type { Ask, AskOptions, OnAskUser, QuestionInput } from "../question/types";
import { askLive } from "../run/live-ask";
import { stayAlive } from "../timers";
import { decideQuestion, retryRun, sendMessage, switchAgent } from "./actions";
import type { Host } from "./host";
import type { Session } from "./session";
import { createTextAnswers } from "./text-answers";

interface LocalOptions {
  host: Host;
  chatId: string;
  user: User;
  onAskUser?: OnAskUser;
  unattended?: boolean;
  /** For the runs that this chat starts, in place of their agents' own. */
  askUserTimeoutMs?: number | null;
  /** The log lives only in this chat, so it starts empty and nobody elsewhere can answer. */
  isPrivate?: boolean;
  /** Called after each verb, which may have started work. */
  onUsed?(session: Session): void;
  /** What else `close` lets go of. */
  onClose?(): Promise<void>;
}

/** A chat whose runs execute in this process. */
export function createLocalChat(options: LocalOptions): Complete<LocalChat> {
  const { host, chatId, user, isPrivate } = options;
  const key = { userId: user.id, chatId };
  const viewer = viewerOf(user, key);
  const firstAgent = host.runtime.agents[0]?.name;
  const view = createView(emptyState(chatId, firstAgent, isPrivate ? "idle" : "loading"), () => void open());
  const textAnswers = createTextAnswers(() => chat);
  let onAskUser = options.onAskUser;
  let opened: { session: Session; detach(): void } | undefined;
  /** The way to abort each `ask` under way. */
  const asks = new Set<() => void>();

  function open(): Session {
    if (opened?.session.isOpen) return opened.session;
    opened?.detach();
    const session = host.session(key);
    const release = session.use();
    let loaded = false;
    const show = (state: ChatState) => {
      if (loaded || opened?.session !== session) return;
      loaded = true;
      view.setConnection({ status: "open" });
      view.load(viewer.state(state));
      textAnswers.update(view.reader.getState().pending);
    };
    const unlisten = session.subscribe((events) => {
      if (session.isGone) return letGo(session);
      if (!loaded) return;
      view.apply(viewer.events(events));
      if (session.isOpen) textAnswers.update(view.reader.getState().pending);
    });
    // Between appends, so that the view misses no event while the archive is read.
    const load = async (log: ChatLog) => show(await new Transcript(log).whole());
    opened = {
      session,
      detach() {
        opened = undefined;
        unlisten();
        release();
      },
    };
    session.act(() => {}, load).catch((error: Error) => loaded || letGo(session, error));
    if (view.reader.getConnection().status === "closed") view.setConnection({ status: "connecting" });
    return session;
  }

  /** The next use opens the chat again. */
  function letGo(session: Session, error?: Error) {
    if (opened?.session !== session) return;
    textAnswers.stop();
    opened.detach();
    view.setConnection({ status: "closed", error });
  }

  function use<T>(verb: (session: Session) => Promise<T>): Promise<T> {
    const session = open();
    return verb(session).finally(() => options.onUsed?.(session));
  }

  async function run(text: string, sendOptions?: SendOptions) {
    if (firstAgent === undefined) {
      throw new AskbackError(
        "no_agent",
        "This chat has no agent to run. Give createChat an agent, or use send.",
      );
    }
    const alone = isPrivate && !onAskUser && !view.isWatched();
    // The answer may come from another process, and a store's polling alone would let a script exit.
    return view.run((_, withId) => send(text, withId, alone), text, sendOptions).finally(stayAlive());
  }

  async function send(text: string, { id = randomId(), page }: SendOptions = {}, alone = false) {
    const unattended = options.unattended ? "given" : alone ? "inferred" : undefined;
    const message = {
      id,
      text,
      page: toJson(page),
      canAsk: !!onAskUser,
      unattended,
      askUserTimeoutMs: options.askUserTimeoutMs,
    } as const;
    await use((session) => sendMessage(session, user, message));
  }

  async function ask(input: QuestionInput, { signal, timeoutMs }: AskOptions = {}) {
    const spec = toSpec(input);
    const controller = new AbortController();
    const abort = () => controller.abort();
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    asks.add(abort);
    try {
      const origin = {
        agentPath: [],
        requesterName: user.name ?? undefined,
        unattended: options.unattended ? ("given" as const) : undefined,
      };
      const session = open();
      const whileWaiting = (wait: Promise<void>) => {
        // Opening the question may have started deliveries.
        options.onUsed?.(session);
        return wait;
      };
      return await askLive(session, spec, { signal: controller.signal, timeoutMs }, origin, whileWaiting);
    } finally {
      asks.delete(abort);
      signal?.removeEventListener("abort", abort);
    }
  }

  const chat: Complete<LocalChat> = {
    ...view.reader,
    get onAskUser() {
      return onAskUser;
    },
    set onAskUser(handler) {
      onAskUser = handler;
      if (opened) textAnswers.update(view.reader.getState().pending);
    },
    ask: ask as Ask,
    send: (text, sendOptions) => send(text, sendOptions),
    run: (text, sendOptions) => optional(run(text, sendOptions)),
    async settled() {
      await use((session) => session.sync());
      return view.until(({ activeRun }) => !activeRun?.working);
    },
    answer: (id, value) =>
      use((session) =>
        decideQuestion(session, user, id, { verb: "answer", value, timeZone: zoneFor(value) }),
      ),
    decline: (id, feedback) =>
      use((session) => decideQuestion(session, user, id, { verb: "decline", feedback })),
    extend: (id) => use((session) => decideQuestion(session, user, id, { verb: "extend" })),
    withdraw: (id) => use((session) => decideQuestion(session, user, id, { verb: "withdraw" })),
    pause: () => use((session) => session.act(verbs.pause)),
    resume: () => use((session) => session.act(verbs.resume)),
    cancel: () => use((session) => session.act(verbs.cancel)),
    retry: () => use((session) => retryRun(session, user)),
    switchAgent: (name) => use((session) => switchAgent(session, user, name)),
    async close() {
      const session = opened?.session;
      textAnswers.stop();
      for (const abort of asks) abort();
      // The read comes after the appends that cancel those questions, so the state shows them.
      await (options.onClose?.() ?? session?.sync().catch(() => {}));
      if (!session) return;
      options.onUsed?.(session);
      letGo(session);
    },
  };
  return chat;
}

/** A form's times were typed on this device. Any other answer is spared the look-up. */
function zoneFor(answer: unknown): string | undefined {
  return isRecord(answer) ? Intl.DateTimeFormat().resolvedOptions().timeZone : undefined;
}
