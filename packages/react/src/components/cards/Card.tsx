import type { Question, QuestionKind } from "askback";
import { useId, type ForwardedRef, type ReactNode } from "react";
import { wordingOf } from "../../lib/outcome";
import { splitCallbacks } from "../../lib/question-props";
import { useRootProps } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { CardForm } from "./CardForm";
import { SendError } from "./controls";
import { FOLD, Receipt, type ReceiptProps } from "./Receipt";
import type { CardProps } from "./types";

interface Parts extends ReceiptProps {
  badge?: ReactNode;
  /** What is being decided. Shown also to someone who may not answer. */
  subject?: ReactNode;
  controls?: ReactNode;
  actions?: ReactNode;
  /** What Enter does. An approval has none. */
  onSubmit?: () => void;
}

interface RootProps {
  props: CardProps;
  rootRef: ForwardedRef<HTMLDivElement>;
  tone?: string;
}

/** The frame of every card: one root that stays while the form inside it gives way to a receipt. */
export function Card({ props, rootRef, tone, ...parts }: Parts & RootProps) {
  const [, { question: _question, children: _children, ...rest }] = splitCallbacks(props);
  const { question } = parts.card;
  return (
    <div
      tabIndex={-1}
      {...useRootProps()}
      {...rest}
      ref={rootRef}
      data-askback="question"
      data-kind={question.kind}
      data-status={question.status}
      data-tone={tone}
    >
      {question.status === "pending" ? <OpenCard key={question.id} {...parts} /> : <Receipt {...parts} />}
    </div>
  );
}

function OpenCard({ card, title, badge, subject, controls, actions, onSubmit }: Parts) {
  const { question, labels, mayAnswer } = card;
  const text = wordingOf(question, labels);
  const id = useId();
  const hasBody = !!title && text !== title;
  const footer = (
    <>
      <SendError card={card} />
      {mayAnswer ? (
        <div data-askback="actions">{actions}</div>
      ) : (
        <p data-askback="alert" data-waiting="">
          {labels.waitingFor(question.assignee)}
        </p>
      )}
    </>
  );
  return (
    <CardForm
      cards={[card]}
      badge={badge}
      describedBy={hasBody ? id : undefined}
      footer={footer}
      onSubmit={onSubmit}
    >
      <Legend text={text} title={title} />
      {hasBody && (
        <div id={id}>
          <Markdown text={text} />
        </div>
      )}
      {subject}
      {mayAnswer && controls}
    </CardForm>
  );
}

/** `title` is plain text. Without one, `text` is drawn as Markdown. */
export function Legend({ text = "", title }: { text?: string; title?: string }) {
  return (
    <legend
      data-askback="title"
      data-long={(title || text).length > FOLD ? "" : undefined}
      dir={title && "auto"}
    >
      {title || <Markdown text={text} />}
    </legend>
  );
}

export function expectKind<K extends QuestionKind>(question: Question, card: string, ...kinds: K[]) {
  if (!(kinds as string[]).includes(question.kind)) {
    throw new TypeError(
      `askback: ${card} cannot draw a question of kind "${question.kind}". Use QuestionCard, which picks by kind.`,
    );
  }
  return question as Question<K>;
}
