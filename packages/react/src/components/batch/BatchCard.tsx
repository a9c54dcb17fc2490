import type { Question } from "askback";
import { useAnnouncements } from "../../hooks/use-announcements";
import { useCards } from "../../hooks/use-card";
import { batchLabels } from "../../labels/batch";
import type { CardState } from "../../lib/card-state";
import { excerpt } from "../../lib/excerpt";
import { wordingOf } from "../../lib/outcome";
import type { QuestionCallbacks } from "../../lib/question-props";
import { useLabels } from "../../lib/settings";
import { BatchForm } from "./BatchForm";
import { BatchReceipt, summaryOf } from "./BatchReceipt";
import { isApproval } from "./members";

/** One root that stays while the form inside it gives way to a receipt, as on any card. */
export function BatchCard({ questions, ...callbacks }: QuestionCallbacks & { questions: Question[] }) {
  const cards = useCards(questions, callbacks);
  const labels = useLabels(batchLabels);
  const first = cards[0] as CardState;
  const isOpen = cards.some((card) => card.mayAnswer);
  const arrival = labels.newQuestions(cards.length, excerpt(wordingOf(first.question, first.labels)));
  useAnnouncements(first.question, arrival, isOpen ? "" : summaryOf(cards));

  const anyAnswered = cards.some(({ question }) => question.status === "answered");
  return (
    <div
      tabIndex={-1}
      data-askback="question"
      data-batch=""
      data-kind={cards.some(isApproval) ? "approval" : "ask"}
      data-status={isOpen ? "pending" : anyAnswered ? "answered" : first.question.status}
    >
      {isOpen ? <BatchForm cards={cards} /> : <BatchReceipt cards={cards} />}
    </div>
  );
}
