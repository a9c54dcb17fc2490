import { isBackground } from "#core/protocol/access";
import type { Question } from "#core/question/types";
import { useCountdown } from "../../hooks/use-countdown";
import { panelLabels } from "../../labels/panel";
import { wordingOf } from "../../lib/outcome";
import { splitCallbacks, type RenderQuestion } from "../../lib/question-props";
import { useLabels } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { Timer } from "../cards/Countdown";
import { QuestionGroup } from "../QuestionGroup";
import type { RowFunctions } from "./types";

/** The message that replaced an answer comes next in the transcript, so the receipt need not repeat it. */
const withoutTypedReply = (question: Question) =>
  question.status === "superseded" ? { ...question, feedback: undefined } : question;

interface QuestionRowProps {
  questions: Question[];
  functions: RowFunctions;
  /** It is drawn out of its place, where it would seem to be about the message above it. */
  isEarlier: boolean;
}

/** One question, or those of a batch. */
export function QuestionRow({ questions, functions, isEarlier }: QuestionRowProps) {
  const labels = useLabels(panelLabels);
  const [callbacks, { onOpenQuestion, renderQuestion }] = splitCallbacks(functions);
  const waiting = questions.filter(({ status, canAnswer }) => status === "pending" && canAnswer !== false);
  const [first] = waiting;

  // An app's own card gets the question whole.
  const renderWhole: RenderQuestion = (shown, props) => {
    const question = questions.find(({ id }) => id === shown.id) ?? shown;
    return renderQuestion?.(question, { ...props, question });
  };

  return (
    <div data-askback="panel-question" data-waiting={first && (isBackground(first) ? "background" : "")}>
      {isEarlier && <div data-askback="hint">{labels.askedEarlier}</div>}
      {first && onOpenQuestion ? (
        <Opener question={first} othersCount={waiting.length - 1} onOpen={() => onOpenQuestion(first)} />
      ) : (
        <QuestionGroup
          {...callbacks}
          questions={questions.map(withoutTypedReply)}
          renderQuestion={renderWhole}
        />
      )}
    </div>
  );
}

interface OpenerProps {
  question: Question;
  /** How many more wait on the same card. */
  othersCount: number;
  onOpen: () => void;
}

/** Stands in for a card that a modal draws. */
function Opener({ question, othersCount, onOpen }: OpenerProps) {
  const labels = useLabels(panelLabels);
  const remainingMs = useCountdown(question.expiresAt);
  return (
    <div data-askback="panel-opener">
      <div>
        <Markdown text={question.kind === "review" ? question.title : wordingOf(question, labels)} />
        <div data-askback="hint">
          {othersCount > 0 ? labels.moreQuestions(othersCount) : labels.waitingForAnswer}
          {remainingMs !== null && " · "}
          {remainingMs !== null && <Timer remainingMs={remainingMs} />}
        </div>
      </div>
      <button type="button" data-askback="button" data-variant="primary" onClick={onOpen}>
        {labels.openQuestion}
      </button>
    </div>
  );
}
