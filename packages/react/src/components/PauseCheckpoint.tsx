"use client";
import { forwardRef } from "react";
import { useCard } from "../hooks/use-card";
import { YES } from "../lib/card-state";
import { useLocale } from "../lib/settings";
import { Card, expectKind } from "./cards/Card";
import { Button, Issues } from "./cards/controls";
import { clockText } from "./cards/Countdown";
import type { CardProps } from "./cards/types";

/** Draws a `checkpoint`, and its receipt. */
export const PauseCheckpoint = forwardRef<HTMLDivElement, CardProps>(function PauseCheckpoint(props, ref) {
  const card = useCard(props);
  const { labels } = card;
  const locale = useLocale();
  const question = expectKind(card.question, "PauseCheckpoint", "checkpoint");
  const { toolCalls, activeMs } = question;
  return (
    <Card
      props={props}
      rootRef={ref}
      card={card}
      subject={
        <>
          {toolCalls + activeMs > 0 && (
            <p data-askback="hint">
              {labels.checkpointUsage(toolCalls.toLocaleString(locale), clockText(activeMs, locale))}
            </p>
          )}
          {props.children}
        </>
      }
      controls={<Issues issues={card.issues} />}
      actions={
        <>
          {card.canDecline && <Button onClick={() => card.decline()}>{labels.stop}</Button>}
          <Button variant="primary" onClick={() => card.answer(YES)}>
            {labels.continue}
          </Button>
        </>
      }
    />
  );
});
