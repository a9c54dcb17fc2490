import { useSyncExternalStore } from "react";
import { createStore } from "zustand/vanilla";
import { randomId } from "#core/id";
import { asError, ownerOf } from "../../hooks/use-chat-source";
import { useDrafts } from "../../lib/drafts";
import type { PanelChat } from "./types";

/** A message that the chat does not have. */
export interface Outgoing {
  id: string;
  text: string;
  /** `cancelled` was queued when its run was cancelled. */
  state: "sending" | "failed" | "cancelled";
  error?: Error;
}

interface OutboxState {
  draft: string;
  unsent: Outgoing[];
  /** Counts what the person has sent, so that the transcript can return to its end each time. */
  sentCount: number;
}

/** Holds what was typed into one chat, until that chat has it. */
function createOutbox() {
  const store = createStore<OutboxState>(() => ({ draft: "", unsent: [], sentCount: 0 }));
  let field: HTMLElement | null = null;

  const focus = () => field?.focus();
  const remove = (id: string) =>
    store.setState(({ unsent }) => ({ unsent: unsent.filter((message) => message.id !== id) }));
  const put = (message: Outgoing) =>
    store.setState(({ unsent }) => ({
      unsent: unsent.some(({ id }) => id === message.id)
        ? unsent.map((other) => (other.id === message.id ? message : other))
        : [...unsent, message],
    }));

  /** Every attempt carries the same id, so one whose response was lost is not recorded twice. */
  async function attempt(chat: PanelChat, { id, text }: Pick<Outgoing, "id" | "text">) {
    put({ id, text, state: "sending" });
    store.setState(({ sentCount }) => ({ sentCount: sentCount + 1 }));
    try {
      await chat.send(text, { id });
      remove(id);
    } catch (thrown) {
      put({ id, text, state: "failed", error: asError(thrown) });
    }
  }

  /** Puts text ahead of what is in the composer, and loses neither. */
  function moveToDraft(text: string) {
    store.setState(({ draft }) => ({ draft: draft ? `${text}\n${draft}` : text }));
    focus();
  }

  return {
    store,
    focus,
    attempt,
    moveToDraft,
    setField(element: HTMLElement | null) {
      field = element;
    },
    setDraft: (draft: string) => store.setState({ draft }),
    submit(chat: PanelChat) {
      const text = store.getState().draft.trim();
      if (!text) return;
      store.setState({ draft: "" });
      void attempt(chat, { id: randomId(), text });
    },
    edit({ id, text }: Outgoing) {
      remove(id);
      moveToDraft(text);
    },
    keepCancelled({ id, text }: Pick<Outgoing, "id" | "text">) {
      remove(id);
      // The chat remembers the old id, and would take it for a repeat.
      put({ id: randomId(), text, state: "cancelled" });
    },
  };
}

export type Outbox = ReturnType<typeof createOutbox>;

const outboxes = new WeakMap<object, Map<string, Outbox>>();

function outboxOf(owner: object, chatId: string): Outbox {
  const byChat = outboxes.get(owner) ?? new Map<string, Outbox>();
  const outbox = byChat.get(chatId) ?? createOutbox();
  outboxes.set(owner, byChat.set(chatId, outbox));
  return outbox;
}

/**
 * The outbox that a transcript and a composer share. It belongs to the `useAgent` that both were given, or
 * for a chat made by hand to the panel or provider around them.
 */
export function useOutbox(chat: PanelChat): Outbox {
  const scope = useDrafts();
  return outboxOf(ownerOf(chat) ?? scope, chat.id);
}

export function useOutboxValue<Key extends keyof OutboxState>({ store }: Outbox, key: Key): OutboxState[Key] {
  return useSyncExternalStore(
    store.subscribe,
    () => store.getState()[key],
    () => store.getInitialState()[key],
  );
}
