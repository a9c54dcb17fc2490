"use client";
import { QuestionCard, useQuestion, type QuestionProps, type RenderQuestion } from "askback/react";

function Refund(props: QuestionProps<"approval">) {
  const { question, submitting, error, submit, decline } = useQuestion<"approval">(props);
  return (
    <fieldset disabled={submitting} style={{ minWidth: 0 }}>
      <legend>{question.text}</legend>
      <pre style={{ whiteSpace: "pre-wrap" }}>{JSON.stringify(question.input, null, 2)}</pre>
      {error && <p role="alert">{error.message}</p>}
      <button onClick={() => decline()}>Keep the money</button>{" "}
      <button onClick={() => submit()}>Send the refund</button>
    </fieldset>
  );
}

// Other questions, and the receipt of this one, keep the standard look.
const renderQuestion: RenderQuestion = (question, props) =>
  question.kind === "approval" && question.tool === "issue_refund" && question.status === "pending" ? (
    <Refund {...props} question={question} />
  ) : undefined;

export function RefundCard(props: QuestionProps) {
  return <QuestionCard {...props} renderQuestion={renderQuestion} />;
}
