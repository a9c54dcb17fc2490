"use client";
import { useQuestion, type QuestionProps } from "askback/react";

export function OwnCard(props: QuestionProps<"ask">) {
  const { question, draft, setDraft, issues, submitting, submit, decline } = useQuestion<"ask">(props);
  if (question.status !== "pending") return <p>Closed: {question.answer ?? question.status}</p>;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <label>
        {question.text} <input value={draft} onChange={(event) => setDraft(event.target.value)} />
      </label>
      <p role="alert">{issues[0]?.message}</p>
      <button disabled={submitting}>Answer</button>{" "}
      <button type="button" onClick={() => decline()}>
        Not now
      </button>
    </form>
  );
}
