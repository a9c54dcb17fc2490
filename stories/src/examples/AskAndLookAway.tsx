"use client";
import { QuestionCard, useAskUser, useAttention } from "askback/react";

export function AskAndLookAway() {
  const asker = useAskUser();
  useAttention(asker.pending);

  if (!asker.question) {
    return <button onClick={() => asker.ask({ text: "Are you still there?", choices: ["Yes"] })}>Ask</button>;
  }
  return <QuestionCard question={asker.question} onAnswer={asker.answer} onDecline={asker.decline} />;
}
