"use client";
import { outcomeText } from "#core/question/text/outcome";
import type { Ask, AskOptions, Choice } from "#core/question/types";
import { createChat } from "askback";
import { useEffect, useId, useMemo, useState } from "react";
import { givenSource } from "./chat-source";
import { useChatSource, type UseAgentResult } from "./use-chat-source";

export interface UseAskUserResult extends UseAgentResult {
  /** Resolves with the closed question, however it closed. Unmounting closes it as `cancelled`. */
  ask: Ask;
  /**
   * Resolves with the answer, or with a sentence for a model that says why there is none. Rejects with an
   * `AbortError` on abort or unmount.
   */
  askUser(text: string, options?: AskOptions & { choices?: readonly (string | Choice)[] }): Promise<string>;
}

function createAsker(id: string) {
  const chat = createChat({ id });
  const open = new Set<AbortController>();
  let mounts = 0;
  let gone = false;

  /** Gives `work` a signal that aborts with the caller's, and at unmount. */
  async function guarded<T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>) {
    const controller = new AbortController();
    const abort = () => controller.abort();
    if (gone || signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    open.add(controller);
    try {
      return await work(controller.signal);
    } finally {
      signal?.removeEventListener("abort", abort);
      open.delete(controller);
      if (gone && open.size === 0) void chat.close();
    }
  }

  const ask: Ask = (question, options) =>
    guarded(options?.signal, (signal) => chat.ask(question, { ...options, signal }));

  const askUser: UseAskUserResult["askUser"] = (text, { choices, signal, timeoutMs } = {}) =>
    guarded(signal, async (signal) => {
      signal.throwIfAborted();
      const question = await chat.ask({ text, choices }, { signal, timeoutMs });
      if (question.status === "answered") return String(question.answer);
      signal.throwIfAborted();
      return outcomeText(question);
    });

  function mount() {
    mounts++;
    gone = false;
    return () => {
      mounts--;
      // StrictMode mounts again within the same task, and its rehearsal must not cancel a question.
      queueMicrotask(() => {
        if (mounts > 0) return;
        gone = true;
        if (open.size === 0) void chat.close();
        open.forEach((controller) => controller.abort());
      });
    };
  }

  return { source: givenSource(chat), ask, askUser, mount };
}

/** A chat with no agent, held in this component, so that any code in the page can ask. */
export function useAskUser(): UseAskUserResult {
  // Next.js fails a build that draws a random id while it prerenders.
  const id = useId();
  const [{ source, ask, askUser, mount }] = useState(() => createAsker(id));
  useEffect(() => mount(), [mount]);
  const chat = useChatSource(source);
  return useMemo(() => ({ ...chat, ask, askUser }), [chat, ask, askUser]);
}
