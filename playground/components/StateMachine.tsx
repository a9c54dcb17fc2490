import type { QuestionStatus } from "askback";
import { useAgent } from "askback/react";
import { API, RECENT } from "../api";
import { useAddress } from "./use-address";

const FINAL: QuestionStatus[] = ["answered", "declined", "timed_out", "superseded", "cancelled"];

/** Marks the state of the question that waits, or else of the last to close, and counts the loaded questions. */
export function StateMachine() {
  const { chatId, locale, text } = useAddress();
  const chat = useAgent({ api: API, chatId, recent: RECENT });
  const loaded = chat.items.flatMap((item) => (item.type === "question" ? item.question : []));
  const questions = [...(chat.earlierQuestions ?? []), ...loaded];
  const current = chat.question ?? questions.toSorted((a, b) => (a.closedAt ?? 0) - (b.closedAt ?? 0)).at(-1);

  function node(status: QuestionStatus) {
    const count = questions.filter((question) => question.status === status).length;
    return (
      <div className="node" data-state={status} aria-current={current?.status === status}>
        <code>{status}</code>
        <span className="cause">{text.causes[status]}</span>
        {count > 0 && <span className="count">{count.toLocaleString(locale)}</span>}
      </div>
    );
  }

  return (
    <section className="machine" aria-label={text.stateMachine}>
      <div className="heading">
        <h2>{text.stateMachine}</h2>
        <span className="hint">
          <span className="dot" data-status={chat.status} />
          {text.chatStatus}: {text.statuses[chat.status]}
        </span>
      </div>
      <p className="hint subject">
        {current && <code>{current.kind}</code>} <bdi>{current?.text ?? text.noQuestion}</bdi>
      </p>
      {node("pending")}
      <ul>
        {FINAL.map((status) => (
          <li key={status}>{node(status)}</li>
        ))}
      </ul>
    </section>
  );
}
