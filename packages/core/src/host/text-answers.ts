import { report } from "../errors";
import type { LocalChat } from "../protocol/types";
import { askAsText, canAskAsText } from "../question/text/ask";
import type { OnAskUser, Question } from "../question/types";
import { sleep } from "../timers";

/** How often an edit or a value that only the engine can refuse is asked for again. */
const MOST_TRIES = 3;
const STORE_RETRY_MS = 1000;

/** Hands a chat's pending questions to its `onAskUser`, one at a time. */
export function createTextAnswers(chat: () => LocalChat) {
  let current: { id: string; controller: AbortController } | undefined;

  async function ask(question: Question, handler: OnAskUser, signal: AbortSignal) {
    for (let tries = 1; !signal.aborted; tries++) {
      const reply = await askAsText(question, handler, { signal }).catch(() => ({ decline: undefined }));
      const result = await deliver(signal, () =>
        "answer" in reply && tries <= MOST_TRIES
          ? chat().answer(question.id, reply.answer)
          : chat().decline(question.id, "decline" in reply ? reply.decline : undefined),
      );
      if (result?.ok !== false || result.reason !== "invalid") return;
    }
  }

  return {
    /** Call whenever the pending questions or the handler may have changed. */
    update(pending: Question[]) {
      // A vote or an escalation can leave a question pending, yet no longer this user's.
      const own = pending.filter(({ canAnswer }) => canAnswer !== false);
      if (own.some(({ id }) => id === current?.id)) return;
      this.stop();
      const question = own.find(canAskAsText);
      const handler = chat().onAskUser;
      if (!question || !handler) return;
      const controller = new AbortController();
      current = { id: question.id, controller };
      // Later, so that a handler that blocks, such as window.prompt, does not hold up the append's listeners.
      void Promise.resolve().then(() => ask(question, handler, controller.signal));
    },
    stop() {
      current?.controller.abort();
      current = undefined;
    },
  };
}

/** The person has already answered, so a store that is down must not make them answer again. */
async function deliver<T>(signal: AbortSignal, send: () => Promise<T>): Promise<T | undefined> {
  for (let failed = false; !signal.aborted; failed = true) {
    try {
      return await send();
    } catch (error) {
      if (!failed) report(error);
      await sleep(STORE_RETRY_MS);
    }
  }
  return undefined;
}
