import type { Question } from "askback";
import { isSupersedable } from "#core/protocol/access";

/** Whether a message from this reader would close the question, as their reply to it. */
export const isClosedByMessage = (question: Question) =>
  question.canAnswer !== false && isSupersedable(question);
