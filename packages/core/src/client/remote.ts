import { randomId } from "../id";
import { emptyState } from "../protocol/reducer";
import type { Chat, Complete, RemoteOptions } from "../protocol/types";
import { within } from "../timers";
import { follow } from "./follow";
import { answerBody, createHttp, seqOf, type DecisionVerb } from "./http";
import { createView, optional } from "./view";

/** How long a verb waits for the stream to bring its result before it fetches the state instead. */
const STREAM_GRACE_MS = 1500;

export interface ConnectOptions extends RemoteOptions {
  chatId: string;
}

/** A chat that a server runs. It connects when it is first used. */
export function connectChat({ chatId, ...options }: ConnectOptions): Complete<Chat> {
  // A URL drops these from its path, so the request would reach another route.
  if (typeof chatId !== "string" || /^\.{0,2}$/.test(chatId)) {
    throw new TypeError('chatId must be a string other than "", "." and "..".');
  }
  const http = createHttp(options);
  const path = `/chat/${encodeURIComponent(chatId)}`;
  const view = createView(emptyState(chatId, "", "loading"), () => void open());
  const { getState, getConnection } = view.reader;
  let following: ReturnType<typeof follow> | undefined;

  function open() {
    if (!following || following.isStopped()) following = follow(http, path, view);
    return following;
  }

  /** The verb has been recorded, so failing to show it yet is no reason to reject. */
  async function catchUp(seq: number) {
    const current = following;
    if (!current || getState().seq >= seq) return;
    if (getConnection().status === "reconnecting") current.restart();
    await within(
      STREAM_GRACE_MS,
      view.until((state) => state.seq >= seq),
    ).catch(() => {});
    if (getState().seq < seq) await current.load().catch(() => {});
  }

  async function post(verb: string, body?: object) {
    open();
    const response = await http.post(`${path}/${verb}`, body);
    await http.read(response);
    await catchUp(seqOf(response));
  }

  async function decide(id: string, verb: DecisionVerb, body?: object) {
    const current = open();
    const { result, seq } = await http.decide(id, verb, body);
    if (getState().status === "loading" || getState().pending.some((question) => question.id === id)) {
      // The server does not know a question that is shown here, so the view is out of date.
      await (result.question ? catchUp(seq) : current.load().catch(() => {}));
    }
    return result;
  }

  const send: Chat["send"] = (text, { id = randomId(), page } = {}) =>
    post("messages", { text, id, page, supersedes: getState().pending.map((question) => question.id) });

  return {
    ...view.reader,
    send,
    run: (text, sendOptions) => optional(view.run(send, text, sendOptions)),
    async settled() {
      const isReopened = !following && getState().status !== "loading";
      const current = open();
      if (isReopened) await current.load();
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
    async close() {
      following?.stop();
      following = undefined;
      view.setConnection({ status: "closed" });
    },
  };
}
