import type { Question } from "askback";
import { approvalLabels } from "../../labels/approval";
import { notesLeftOut, readAsk } from "../../lib/ask-draft";
import { YES, type CardState, type Reading } from "../../lib/card-state";
import type { WrittenPart } from "../../lib/drafts";
import { formDraftOf, readFormAnswer } from "../../lib/form-draft";
import { wordingOf } from "../../lib/outcome";
import { useLabels, useLocale } from "../../lib/settings";
import { readEdit, type Edit } from "../cards/approval-edit";
import { ALWAYS, isEditing } from "../cards/ApprovalCall";

export type ApprovalState = CardState & { question: Question<"approval"> };

export const isApproval = (card: CardState): card is ApprovalState => card.question.kind === "approval";

/** Whether the person has worked on this step. A form whose defaults would do is not done until then. */
export const isSeen = (card: CardState) => card.excluded !== undefined;

/** Gives the way to read each question's draft as its answer. */
export function useReader(): (card: CardState) => Reading {
  const locale = useLocale();
  const labels = useLabels(approvalLabels);
  return (card) => {
    const { question } = card;
    switch (question.kind) {
      case "ask":
        return readAsk(question, card);
      case "form":
        return readFormAnswer(question, formDraftOf(question.schema, card), locale);
      case "approval":
        if (card.draft !== undefined) return readEdit(question, card.draft as Edit, locale, labels);
        return card.remember && !isEditing(card) ? ALWAYS : YES;
      case "checkpoint":
      case "review":
        // These never share a card, and a batch must not be the one to say yes to them.
        return { ok: false, issues: [] };
    }
  };
}

/** What was written for a question but is not part of its answer. */
export function leftOutOf(card: CardState): WrittenPart[] {
  return card.question.kind === "ask" ? notesLeftOut(card.question, card) : ["note"];
}

/** The text that all the approvals have, as twenty calls of one tool do. It is then said only once. */
export function sharedTextOf(cards: CardState[]): string | undefined {
  const [text, ...others] = new Set(cards.map(({ question, labels }) => wordingOf(question, labels)));
  return others.length === 0 && cards.every(isApproval) ? text : undefined;
}
