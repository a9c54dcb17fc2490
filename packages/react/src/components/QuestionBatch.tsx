"use client";
import type { Question } from "askback";
import { forwardRef, type HTMLAttributes } from "react";
import { canShareCard } from "../lib/batches";
import { DraftScope } from "../lib/drafts";
import { splitCallbacks, type QuestionCallbacks, type RenderQuestion } from "../lib/question-props";
import { useRootProps, useSettings } from "../lib/settings";
import { QuestionCard } from "./QuestionCard";
import { useExtras } from "./use-extras";

export interface QuestionBatchProps
  extends QuestionCallbacks, Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  /** The questions and approvals to decide together. Keep closed ones in the list, and they are on its receipt. */
  questions: Question[];
  /** Draws your own card. A question for which it returns one stands alone. @default none */
  renderQuestion?: RenderQuestion;
}

/**
 * Draws several questions as one card, with one countdown and one button that decides each of them. Those that
 * must stand alone, such as a `danger` approval, follow it as cards of their own.
 */
export const QuestionBatch = forwardRef<HTMLDivElement, QuestionBatchProps>(
  function QuestionBatch(props, ref) {
    const [callbacks, { questions, renderQuestion, ...rest }] = splitCallbacks(props);
    const { batches } = useSettings();
    const sharing = questions.filter((question) => canShareCard(question, { batches, renderQuestion }));
    const { code, failed } = useExtras(sharing.length > 1);
    const together = sharing.length > 1 && !failed ? sharing : [];
    const alone = questions.filter((question) => !together.includes(question));
    return (
      <div {...useRootProps()} {...rest} ref={ref} data-askback="batch">
        <DraftScope>
          {code && <code.BatchCard {...callbacks} questions={together} />}
          {alone.map((question) => (
            <QuestionCard
              key={question.id}
              {...callbacks}
              question={question}
              renderQuestion={renderQuestion}
            />
          ))}
        </DraftScope>
      </div>
    );
  },
);
