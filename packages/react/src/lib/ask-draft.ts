import type { Question } from "askback";
import { checkAsk } from "#core/question/check-ask";
import type { Reading } from "./card-state";
import type { Written, WrittenPart } from "./drafts";

export const askDraft = (draft: string | string[]): Written => ({
  draft,
  draftText: [draft].flat().join("\n"),
});

/** A standard card keeps the picked labels in `draft`, and what was typed in `note`. */
export const picksOf = ({ draft }: Written) => (Array.isArray(draft) ? (draft as string[]) : []);

/** With several choices, typed text is one more. With one, a pick comes before it. */
export function readAsk(question: Question<"ask">, written: Written): Reading {
  const parts = [...picksOf(written), written.note ?? ""];
  return checkAsk(question, question.multiple ? parts : parts[0]);
}

/** Typed text that `readAsk` passes over, because a pick comes before it. */
export const notesLeftOut = (question: Question<"ask">, written: Written): WrittenPart[] =>
  !question.multiple && picksOf(written).length > 0 ? ["note"] : [];
