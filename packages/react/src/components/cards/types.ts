import type { HTMLAttributes, ReactNode } from "react";
import type { QuestionProps } from "../../lib/question-props";

export type { QuestionProps, RenderQuestion } from "../../lib/question-props";

/** Any question is accepted, so that `chat.question` fits; a card throws for a kind that it cannot draw. */
export type CardProps = QuestionProps &
  HTMLAttributes<HTMLDivElement> & {
    /** Drawn below the question. In an approval, they replace the view of the input. @default none */
    children?: ReactNode;
  };
