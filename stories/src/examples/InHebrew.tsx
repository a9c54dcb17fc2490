"use client";
import type { Question } from "askback";
import { AskbackProvider, QuestionCard, type Labels } from "askback/react";
import { useState } from "react";

const labels: Labels = {
  submit: "שליחה",
  skip: "דילוג",
  otherAnswer: "משהו אחר",
  moreTime: "עוד זמן",
  timeLeft: "הזמן שנותר",
  answered: "נענה",
  askedBy: (path) => `שאלה מאת ${path.join(" › ")}`,
};

export function InHebrew() {
  const [expiresAt] = useState(() => Date.now() + 300_000);
  return (
    <AskbackProvider labels={labels} locale="he" dir="rtl">
      <QuestionCard
        lang="he"
        question={{ ...question, expiresAt }}
        onAnswer={console.log}
        onDecline={console.log}
        onExtend={console.log}
      />
      <QuestionCard
        lang="he"
        question={{ ...question, id: "earlier", status: "answered", answer: "לשמור" }}
      />
    </AskbackProvider>
  );
}

const question = {
  id: "file",
  kind: "ask",
  status: "pending",
  agentPath: ["assistant"],
  askedAt: 0,
  expiresAt: null,
  text: "מה לעשות עם הקובץ `report-2030.pdf`?\n\n- הוא גדול מאוד\n- יש לו עותק בגיבוי",
  choices: [{ label: "למחוק", description: "אי אפשר לבטל" }, { label: "לשמור" }, { label: "archive.zip" }],
  multiple: false,
  allowFreeform: true,
} satisfies Question;
