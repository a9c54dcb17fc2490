import type { Question } from "askback";
import type { QuestionCallbacks, RenderQuestion } from "../lib/question-props";
import { QuestionBatch } from "./QuestionBatch";
import { QuestionCard } from "./QuestionCard";

interface QuestionGroupProps extends QuestionCallbacks {
  /** One of the groups that `groupQuestions` gives. */
  questions: Question[];
  renderQuestion?: RenderQuestion;
}

export function QuestionGroup({ questions, ...props }: QuestionGroupProps) {
  const [first, second] = questions;
  if (second) return <QuestionBatch {...props} questions={questions} />;
  return first && <QuestionCard {...props} question={first} />;
}
