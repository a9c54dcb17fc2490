import { randomId } from "../id";
import { emptyState, findQuestion, reduce } from "../protocol/reducer";
import type { Chat, ChatState, RemoteOptions } from "../protocol/types";
import { within } from "../timers";
import { follow } from "./follow";
import { answerBody, createHttp, seqOf, type DecisionVerb } from "./http";
import { createView, optional } from "./view";

/** How long a verb waits for the stream to bring its result before it fetches the state instead. */
const STREAM_GRACE_MS = 1500;

export interface ConnectOptions extends RemoteOptions {
  chatId: string;
  /** Opens the chat with only its newest items, this many at most. `loadEarlier` adds more. @default all */
  recent?: number;
}

/** A chat that is short, or loaded whole, never needs this code. */
const importPaging = () => import("./paging");

/** A chat that a server runs. It connects when it is first used. */
export function connectChat(options: ConnectOptions): Required<Chat>;
/** Mocks and `ReturnType` read the last signature, so a chat that is made by hand needs no newer member. */
export function connectChat(options: ConnectOptions): Chat;
export function connectChat({ chatId, recent, ...options }: ConnectOptions): Required<Chat> {
  // A URL drops these from its path, so the request would reach another route.
  if (typeof chatId !== "string" || /^\.{0,2}$/.test(chatId)) {
    throw new TypeError('chatId must be a string other than "", "." and "..".');
  }
  const http = createHttp(options);
  const path = `/chat/${encodeURIComponent(chatId)}`;
  const view = createView(emptyState(chatId, "", "loading"), () => void open());
  const { getState, getConnection } = view.reader;
  let following: ReturnType<typeof follow> | undefined;
  const source = { http, view, recent: recent as number, fetchState, load, catchUp, reduce };

  function open() {
    if (!following || following.isStopped()) following = follow(http, path, view, load);
  }

  async function fetchState(query: string, signal?: AbortSignal): Promise<ChatState> {
    const state = await http.get<ChatState>(path + query, signal);
    state.items = state.items.map(http.localizeItem);
    state.pending = state.pending.map(http.localize);
    const earlierQuestions = state.pending.filter(({ id }) => !findQuestion(state, id));
    return earlierQuestions.length ? { ...state, earlierQuestions } : state;
  }

  async function load(signal?: AbortSignal) {
    const before = getState();
    // Loading again must not take away the pages that the reader has.
    const query = recent === undefined ? "" : `?recent=${Number(recent) + before.items.length}`;
    const state = await fetchState(query, signal);
    const show = (state: ChatState) => {
      // The stream may have overtaken this reply. If it has not, a lower position means that the log was lost.
      const isOvertaken = state.seq <= getState().seq && state.seq >= before.seq;
      if (!isOvertaken || getState().status === "loading") view.load(state);
    };
    if (recent && getState().seq) return (await importPaging()).carryOver(source, state, show);
    show(state);
    // A browser may remember a failed import, so this does not wait for a moment when the network is down.
    if (state.hasEarlier) void optional(importPaging());
  }

  /** The verb has been recorded, so failing to show it yet is no reason to reject. */
  async function catchUp(seq: number) {
    if (!following || getState().seq >= seq) return;
    if (getConnection().status === "reconnecting") following.restart();
    await within(
      STREAM_GRACE_MS,
      view.until((state) => state.seq >= seq),
    ).catch(() => {});
    if (getState().seq < seq) await load().catch(() => {});
  }

  async function post(verb: string, body?: object) {
    open();
    const response = await http.post(`${path}/${verb}`, body);
    await http.read(response);
    await catchUp(seqOf(response));
  }

  async function decide(id: string, verb: DecisionVerb, body?: object) {
    open();
    const { result, seq } = await http.decide(id, verb, body);
    if (getState().status === "loading" || getState().pending.some((question) => question.id === id)) {
      // The server does not know a question that is shown here, so the view is out of date.
      await (result.question ? catchUp(seq) : load().catch(() => {}));
    }
    return result;
  }

  const send: Chat["send"] = (text, { id = randomId(), page } = {}) =>
    post("messages", { text, id, page, supersedes: getState().pending.map((question) => question.id) });

  /** `run` reads from the message which run to wait for. */
  const sendAndKeep: Chat["send"] = async (text, sendOptions) => {
    const sentAt = Date.now();
    await send(text, sendOptions);
    if (getState().hasEarlier)
      await importPaging()
        .then((paging) => paging.loadBackTo(source, sendOptions?.id, sentAt))
        .catch(() => {});
  };

  return {
    ...view.reader,
    send,
    run: (text, sendOptions) => optional(view.run(sendAndKeep, text, sendOptions)),
    async settled() {
      const isReopened = !following && getState().status !== "loading";
      open();
      if (isReopened) await load();
      return view.until(({ activeRun }) => !activeRun?.working);
    },
    answer: (id, answer) => decide(id, "answer", answerBody(answer)),
    decline: (id, feedback) => decide(id, "decline", { feedback }),
    extend: (id) => decide(id, "extend"),
    withdraw: (id) => decide(id, "withdraw"),
    pause: () => post("pause"),
    resume: () => post("resume"),
    cancel: () => post("cancel"),
    retry: () => post("retry"),
    switchAgent: (name) => post("agent", { name }),
    async loadEarlier() {
      open();
      return (await importPaging()).loadEarlier(source);
    },
    async close() {
      following?.stop();
      following = undefined;
      view.setConnection({ status: "closed" });
    },
  };
}
