"use client";
import type { Question } from "askback";
import { forwardRef } from "react";
import { useCard } from "../hooks/use-card";
import { notesLeftOut, readAsk } from "../lib/ask-draft";
import { useLocale } from "../lib/settings";
import { AskControls, needsRichChoices } from "./cards/AskControls";
import { Card, expectKind } from "./cards/Card";
import { Button, FormUnavailable } from "./cards/controls";
import type { CardProps } from "./cards/types";
import { useExtras } from "./use-extras";

/** Draws an `ask` or a `form`, and its receipt. */
export const AskUserCard = forwardRef<HTMLDivElement, CardProps>(function AskUserCard(props, ref) {
  const card = useCard(props);
  const { labels } = card;
  const locale = useLocale();
  const question = expectKind(card.question, "AskUserCard", "ask", "form");
  const { code: extras, failed } = useExtras(
    question.kind === "form" || (card.mayAnswer && needsRichChoices(question)),
  );

  function askParts(ask: Question<"ask">) {
    const choose = (label: string) =>
      card.answer({ ok: true, answer: label }, card.note.trim() === label ? [] : ["note"]);
    return {
      canSubmit: ask.multiple || ask.allowFreeform,
      controls: <AskControls card={card} question={ask} List={extras?.RichChoices} onChoose={choose} />,
      detail: ask.answer && [ask.answer].flat().join(", "),
      onSubmit: () => card.answer(readAsk(ask, card), notesLeftOut(ask, card)),
    };
  }

  function formParts(form: Question<"form">) {
    if (!extras) return { canSubmit: false, controls: failed && <FormUnavailable /> };
    return extras.formParts(card, form, locale);
  }

  const { canSubmit, ...parts } = question.kind === "ask" ? askParts(question) : formParts(question);
  return (
    <Card
      {...parts}
      props={props}
      rootRef={ref}
      card={card}
      subject={props.children}
      actions={
        <>
          {card.canDecline && (
            <Button onClick={() => card.decline("", ["draft", "note"])}>{labels.skip}</Button>
          )}
          {canSubmit && (
            <Button type="submit" variant="primary">
              {labels.submit}
            </Button>
          )}
        </>
      }
    />
  );
});
