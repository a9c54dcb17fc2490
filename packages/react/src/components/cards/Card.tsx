import type { Question, QuestionKind } from "askback";
import { useId, type ForwardedRef, type ReactNode } from "react";
import { isBackground } from "#core/protocol/access";
import { wordingOf } from "../../lib/outcome";
import { splitCallbacks } from "../../lib/question-props";
import { useLocale, useRootProps } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { useExtras } from "../use-extras";
import { CardForm } from "./CardForm";
import { SendError } from "./controls";
import { FOLD, Receipt, type ReceiptProps } from "./Receipt";
import type { CardProps } from "./types";

interface Parts extends ReceiptProps {
  /** Who has approved and who is awaited, where that has loaded. */
  standing?: ReactNode;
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
  const { card } = parts;
  const { question } = card;
  const locale = useLocale();
  const { code: people } = useExtras(!!(question.assignee ?? question.requestedBy) || isBackground(question));
  const requester = people && <people.Requester card={card} />;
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
      {question.status === "pending" ? (
        <OpenCard
          // A vote takes the buttons away. A new form hands focus to the root, and ignores a second click.
          key={question.id + card.mayAnswer}
          {...parts}
          requester={requester}
          standing={people && <people.Standing card={card} />}
        />
      ) : (
        <Receipt {...parts} requester={requester} deciders={people?.decidersOf(question, locale)} />
      )}
      {people && <people.StandingNews card={card} />}
    </div>
  );
}

function OpenCard({ card, title, badge, requester, subject, controls, standing, actions, onSubmit }: Parts) {
  const { question, labels, mayAnswer } = card;
  const text = wordingOf(question, labels);
  const id = useId();
  const hasBody = !!title && text !== title;
  const footer = (
    <>
      {standing}
      {mayAnswer && <SendError card={card} />}
      {mayAnswer && <div data-askback="actions">{actions}</div>}
      {!mayAnswer && !standing && (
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
      {requester}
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
