import type { Issue, Question } from "askback";
import { createContext, useContext, useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { createStore, type StoreApi } from "zustand/vanilla";
import { loadFromTab, saveInTab } from "./tab-storage";

/** What a person has picked or typed. */
export interface Written {
  draft?: unknown;
  /** The draft in words, to show if the question closes without it. It never holds a secret. */
  draftText?: string;
  /** Given when `draft` may hold a secret: the same without it. Only this one is saved. */
  draftWithoutSecrets?: unknown;
  note?: string;
}

export type WrittenPart = "draft" | "note";

/** How a person means to close a question. */
export interface Decision {
  status: "answered" | "declined";
  /** The answer, or the feedback of a refusal. */
  value?: unknown;
}

/** What a person has done towards one question, in this page. */
export interface Progress extends Written {
  /** Rises with each change. */
  revision?: number;
  /** The editor of an approval's input is open. */
  editing?: boolean;
  /** In a batch: the question is to be skipped, or the call rejected. Absent until the person works on it. */
  excluded?: boolean;
  /** In a batch: the call is to be always allowed. */
  remember?: boolean;
  issues?: Issue[];
  /** Counts refused answers, so that a card can move focus once for each. */
  refusals?: number;
  submitting?: boolean;
  /** A decision that is on its way, or whose request failed. Either way it may have arrived. */
  unconfirmed?: Decision & { failed?: boolean };
  /** A decision, or the leftover text, went out, and nothing has been edited since. */
  sent?: "answer" | "message";
  /** What the person had written that the last decision did not carry. */
  leftOut?: WrittenPart[];
  error?: Error;
  /** Sends what failed once more. */
  retry?: () => void;
  /** How a reply said that the question closed. The source of questions may not know yet. */
  closed?: Question;
  /** The reply to this person's yes, where that left the question waiting for others. */
  voted?: Question;
  /** The question had closed in another way before this person's decision reached it. */
  late?: boolean;
}

/** Keys have a prefix, because an app's own question may have an id such as "constructor". */
export type Drafts = StoreApi<Record<`#${string}`, Progress | undefined>>;

const UNTOUCHED: Progress = {};

export const progressOf = (drafts: Drafts, id: string) => drafts.getState()[`#${id}`] ?? UNTOUCHED;

export function update(drafts: Drafts, id: string, change: Progress): void {
  const before = progressOf(drafts, id);
  const progress = { ...before, ...change, revision: (before.revision ?? 0) + 1 };
  drafts.setState({ [`#${id}`]: progress });
  const unsent = unsentPart(progress);
  const isWorthSaving = unsent.draftText || unsent.note || unsent.excluded;
  saveInTab(`#${id}`, isWorthSaving ? unsent : undefined);
}

/** What has not gone out yet, without any secret. */
export function unsentPart(progress: Progress): Progress {
  const { draft, draftWithoutSecrets = draft, draftText, note, excluded, sent, leftOut } = progress;
  const remains = (part: WrittenPart) => !sent || (sent === "answer" && leftOut?.includes(part));
  return {
    ...(remains("draft") && { draft: draftWithoutSecrets, draftText }),
    ...(remains("note") && { note }),
    ...(!sent && { excluded }),
  };
}

/** Brings back what was written before a reload. What has been written since then wins. */
export function restore(drafts: Drafts, id: string): void {
  const current = progressOf(drafts, id);
  const progress = current === UNTOUCHED ? loadFromTab<Progress>(`#${id}`) : current;
  // Also saves again what StrictMode's rehearsal of an unmount has removed.
  if (progress) update(drafts, id, progress);
}

/** Draws the component again when the progress of one of these questions changes. */
export function useProgress(drafts: Drafts, questions: Question[]): void {
  const revision = () => questions.reduce((sum, { id }) => sum + (progressOf(drafts, id).revision ?? 0), 0);
  useSyncExternalStore(drafts.subscribe, revision, revision);
}

const DraftsContext = createContext<Drafts | undefined>(undefined);

/** The nearest scope's drafts, or else the component's own. */
export function useDrafts(): Drafts {
  const shared = useContext(DraftsContext);
  const [own] = useState<Drafts>(() => createStore(() => ({})));
  // A reload runs no cleanup, so saved drafts outlive it. They do not outlive a sign-out that unmounts the scope.
  useEffect(() => () => Object.keys(own.getState()).forEach((key) => saveInTab(key, undefined)), [own]);
  return shared ?? own;
}

/** Keeps drafts by question id while the cards inside it come and go. The outermost scope holds them. */
export function DraftScope({ children }: { children?: ReactNode }) {
  return <DraftsContext.Provider value={useDrafts()}>{children}</DraftsContext.Provider>;
}
