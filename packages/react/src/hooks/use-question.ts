"use client";
import type { Issue, Question, QuestionKind } from "askback";
import { isRecord } from "#core/json";
import { checkAnswer } from "#core/question/validate";
import { askDraft } from "../lib/ask-draft";
import type { Reading } from "../lib/card-state";
import type { Written } from "../lib/drafts";
import { formDraft, formDraftOf, isAboutOtherField, readFormAnswer, type FormDraft } from "../lib/form-draft";
import type { QuestionProps } from "../lib/question-props";
import { useLocale } from "../lib/settings";
import { useCard } from "./use-card";
import { useDeadline } from "./use-deadline";

interface Drafts {
  ask: string | string[];
  form: FormDraft;
  checkpoint: undefined;
  approval: { input: unknown } | undefined;
  review: undefined;
}

export interface QuestionState<K extends QuestionKind = QuestionKind> {
  /** The given question, until a reply tells of a vote or a close that it lacks. */
  question: Question<K>;
  /** The answer so far. A form's numbers and dates may be text, as typed. */
  draft: Drafts[K];
  /** Replaces the draft. */
  setDraft: (draft: Drafts[K]) => void;
  /** Words beside the draft: feedback on an approval or a review, or one more item of several choices. */
  note: string;
  /** Replaces the note. */
  setNote: (note: string) => void;
  /** Why the last answer was refused. */
  issues: Issue[];
  /** True while an answer is on its way. */
  submitting: boolean;
  /** Why the last send failed. The draft is kept. */
  error: Error | undefined;
  /** Rounded up to a second. `null` with no deadline, once closed, and on the server. */
  remainingMs: number | null;
  /** Answers with `value`, or else with the draft. Like the next two, it never rejects. */
  submit: (value?: unknown) => Promise<void>;
  /** Says no, through `onDecline`. */
  decline: (feedback?: string) => Promise<void>;
  /** Starts the deadline again, through `onExtend`. */
  extend: () => Promise<void>;
}

/** How one kind's draft starts, is kept, and becomes the value to answer with. */
interface DraftRules<K extends QuestionKind> {
  current(question: Question<K>, written: Written): Drafts[K];
  keep(question: Question<K>, draft: Drafts[K]): Written;
  withNote?(draft: Drafts[K], note: string): unknown;
}

const NO_DRAFT = { current: () => undefined, keep: () => ({}) };

const RULES: { [K in QuestionKind]: DraftRules<K> } = {
  ask: {
    current: ({ multiple }, { draft }) => (draft as Drafts["ask"] | undefined) ?? (multiple ? [] : ""),
    keep: (_, draft) => askDraft(draft),
    withNote: (draft, note) => (Array.isArray(draft) ? [...draft, note] : draft),
  },
  form: {
    current: ({ schema }, written) =>
      (written.draft as FormDraft | undefined) ?? formDraftOf(schema, written),
    keep: ({ schema }, draft) => formDraft(schema, draft),
  },
  checkpoint: NO_DRAFT,
  approval: {
    current: (_, { draft }) => draft as Drafts["approval"],
    keep: (_, draft) => ({ draft, draftText: draft && JSON.stringify(draft.input) }),
  },
  review: { ...NO_DRAFT, withNote: (_, feedback) => ({ feedback }) },
};

function readAnswer(question: Question, value: unknown, locale: string | undefined): Reading {
  // Only a form holds text that still has to be read as a number or a date.
  const isTyped = question.kind === "form" && isRecord(value);
  if (isTyped) return readFormAnswer(question, value as FormDraft, locale);
  const checked = checkAnswer(question, value);
  // "Always allow" is stored with no answer, but must be sent as it was given.
  return checked.ok && checked.remembered ? { ok: true, answer: value } : checked;
}

/** A card's behaviour without its markup. */
export function useQuestion<K extends QuestionKind = QuestionKind>(
  props: Omit<QuestionProps, "question"> & {
    /** The question to answer, pending or closed. */
    question: Question<K> & { kind: K };
  },
): QuestionState<K> {
  const card = useCard(props);
  const { remainingMs } = useDeadline([card]);
  const locale = useLocale();
  const question = card.question as Question<K>;
  const rules = (RULES[props.question.kind] ?? NO_DRAFT) as DraftRules<K>;
  const latestDraft = () => rules.current(question, card.latest());

  function draftWithNote() {
    const note = card.latest().note?.trim();
    return note && rules.withNote ? rules.withNote(latestDraft(), note) : latestDraft();
  }

  return {
    question,
    draft: rules.current(question, card),
    note: card.note,
    issues: card.issues,
    submitting: card.submitting,
    error: card.error,
    remainingMs,
    setDraft(draft) {
      const before = latestDraft();
      const hasFields = isRecord(before) && isRecord(draft);
      const stillWrong = hasFields ? isAboutOtherField(before as FormDraft, draft as FormDraft) : undefined;
      card.edit(rules.keep(question, draft), stillWrong);
    },
    setNote: (note) => card.edit({ note }),
    async submit(value = draftWithNote()) {
      if (card.mayAnswer) await card.answer(readAnswer(question, value, locale));
    },
    decline: (feedback) => card.decline(feedback),
    extend: () => card.extend(),
  };
}
