import type { Question } from "askback";
import { QuestionCard, type CardProps } from "askback/react";
import { useState, type ComponentType } from "react";
import { configure, expect, fn, waitFor } from "storybook/test";
import { nameOf, page, withCode } from "./docs/page";
import { deadlineIn, questionsSnippet, receiptsSnippet } from "./docs/snippet";

// Only a guard against a hang: no story may depend on how fast the machine is.
configure({ asyncUtilTimeout: 30_000 });

/** Stands in for a chat: holds one question, and closes it when the card decides. */
export function Held({
  card: Card = QuestionCard,
  expiresInMs,
  ...props
}: CardProps & { card?: ComponentType<CardProps>; expiresInMs?: number }) {
  const deadline = () => (expiresInMs ? { expiresAt: Date.now() + expiresInMs } : {});
  const [change, setChange] = useState<object>(deadline);
  return (
    <Card
      {...props}
      question={{ ...props.question, ...change }}
      onAnswer={async (id, answer) =>
        (await props.onAnswer?.(id, answer)) ?? setChange({ status: "answered", answer })
      }
      onDecline={async (id, feedback) =>
        (await props.onDecline?.(id, feedback)) ?? setChange({ status: "declined", feedback })
      }
      onExtend={(id) => {
        props.onExtend?.(id);
        setChange(deadline);
      }}
    />
  );
}

/** A card's page. A story gets a deadline, counted from when it is shown, with `parameters.expiresInMs`. */
export const cardMeta = (card: ComponentType<CardProps>, question: Question) => ({
  ...page(card, {
    controls: { question: "object", children: "text" },
    snippet: (args, { expiresInMs }) => {
      const deadline = expiresInMs && { expiresAt: deadlineIn(expiresInMs) };
      return questionsSnippet(nameOf(card), { ...args, question: { ...args.question, ...deadline } });
    },
  }),
  args: { question, onAnswer: fn(), onDecline: fn(), onExtend: fn() },
  render: (args: CardProps, { parameters }) => (
    <div className="column">
      {/* The key opens the card again when its control changes the question. */}
      <Held key={JSON.stringify(args.question)} card={card} expiresInMs={parameters.expiresInMs} {...args} />
    </div>
  ),
});

export const receipts = (...questions: Question[]) => ({
  ...withCode(receiptsSnippet(questions)),
  render: () => (
    <div className="column">
      {questions.map((question, index) => (
        <QuestionCard key={index} question={question} />
      ))}
    </div>
  ),
  play: async ({ canvasElement }) => {
    await expect(canvasElement.querySelectorAll("[data-askback=receipt]")).toHaveLength(questions.length);
    await expect(canvasElement.querySelector("button,input,textarea,select")).toBeNull();
  },
});

/** A card ignores input for a moment after it appears. */
export const ready = () =>
  waitFor(() => {
    expect(document.querySelector("[data-askback=form]")).not.toBeNull();
    expect(document.querySelector("fieldset[aria-disabled]")).toBeNull();
  });
