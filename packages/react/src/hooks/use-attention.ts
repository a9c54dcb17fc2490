"use client";
import { useEffect, useRef, useSyncExternalStore } from "react";
import type { Question } from "#core/question/types";
import { attentionLabels } from "../labels/attention";
import { wordingOf } from "../lib/outcome";
import { useLabels } from "../lib/settings";

export interface UseAttentionOptions {
  /** Says in the tab's title that a question waits. @default true */
  title?: boolean;
  /** Shows a system notification for each question, if the app has been granted that. @default false */
  notification?: boolean;
}

const EVENTS = ["visibilitychange", "focus", "blur"];

function watchPresence(listener: () => void) {
  EVENTS.forEach((name) => window.addEventListener(name, listener, true));
  return () => EVENTS.forEach((name) => window.removeEventListener(name, listener, true));
}

const isAway = () => document.hidden || !document.hasFocus();

function notify(heading: string, id: string, text: string) {
  if (typeof Notification === "undefined" || Notification.permission !== "granted") return;
  try {
    // The tag makes several tabs on one chat show a single notification.
    const shown = new Notification(heading, { body: text, tag: id });
    shown.onclick = () => window.focus();
    return shown;
  } catch {
    // Chrome on Android allows notifications only from a service worker.
  }
}

/** Tells someone who has looked away that a question waits for them. */
export function useAttention(
  /** The questions that wait: `chat.pending` or `inbox.pending`. */
  pending: readonly Question[],
  { title = true, notification = false }: UseAttentionOptions = {},
): void {
  const labels = useLabels(attentionLabels);
  const { attention } = labels;
  const away = useSyncExternalStore(watchPresence, isAway, () => false);
  const mine = pending.filter((question) => question.canAnswer !== false);
  const prefix = title && away && mine.length > 0 ? `${attention(mine.length).trim()} ·` : "";

  useEffect(() => {
    if (!prefix) return;
    document.title = `${prefix} ${document.title}`;
    // The app may have changed the title meanwhile, so only the prefix is taken out.
    return () => void (document.title = document.title.replace(prefix, ""));
  }, [prefix]);

  // A question that arrived while they were looking is known without a notification.
  const known = useRef(new Map<string, Notification | undefined>());
  useEffect(() => {
    for (const [id, shown] of known.current) {
      const open = mine.some((question) => question.id === id);
      if (!open || !away) shown?.close();
      if (!open) known.current.delete(id);
    }
    for (const question of mine) {
      if (!known.current.has(question.id))
        known.current.set(
          question.id,
          notification && away ? notify(attention(1), question.id, wordingOf(question, labels)) : undefined,
        );
    }
  });
  useEffect(() => {
    const all = known.current;
    return () => {
      all.forEach((shown) => shown?.close());
      all.clear();
    };
  }, []);
}
