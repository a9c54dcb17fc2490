import type { Question } from "#core/question/types";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { QuestionCard } from "../QuestionCard";
import type { RowFunctions } from "./types";

export function QuestionRow({ question, functions }: { question: Question; functions: RowFunctions }) {
  const labels = useLabels(panelLabels);
  const { onOpenQuestion, onAnswer, onDecline, onExtend, onSend, renderQuestion } = functions;
  const waiting = question.status === "pending" && question.canAnswer !== false;
  return (
    <div data-askback="panel-question" data-waiting={waiting ? "" : undefined}>
      {waiting && onOpenQuestion ? (
        <div data-askback="alert">
          {labels.waitingForAnswer}
          <button type="button" data-askback="button" onClick={() => onOpenQuestion(question)}>
            {labels.openQuestion}
          </button>
        </div>
      ) : (
        <QuestionCard question={question} {...{ onAnswer, onDecline, onExtend, onSend, renderQuestion }} />
      )}
    </div>
  );
}
