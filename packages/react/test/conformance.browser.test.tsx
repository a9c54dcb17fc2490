import { act, screen, waitFor } from "@testing-library/react";
import {
  ApprovalCard,
  AskUserCard,
  Modal,
  PauseCheckpoint,
  PlanReview,
  QuestionBatch,
  QuestionCard,
} from "askback/react";
import { createRef, StrictMode } from "react";
import { hydrateRoot } from "react-dom/client";
import { renderToString } from "react-dom/server";
import { describe, expect, test, vi } from "vitest";
import { approval, ask, checkpoint, form, review, show } from "./card-helpers";

const timed = { expiresAt: Date.now() + 3_600_000, text: "Is **this** right?" };
const dated = form({ at: { type: "string", format: "date-time", default: "2030-01-01T10:00:00Z" } });

describe.each([
  ["AskUserCard", AskUserCard, { question: ask(timed) }],
  ["PauseCheckpoint", PauseCheckpoint, { question: checkpoint(timed) }],
  ["ApprovalCard", ApprovalCard, { question: approval(timed) }],
  ["PlanReview", PlanReview, { question: review(timed) }],
  ["QuestionCard", QuestionCard, { question: { ...dated, ...timed } }],
  [
    "a receipt",
    QuestionCard,
    { question: { ...dated, ...timed, status: "answered", answer: { at: "2030-01-01T10:00:00Z" } } },
  ],
  ["QuestionBatch", QuestionBatch, { questions: [ask(timed), approval()] }],
  ["Modal", Modal, { chat: { pending: [ask(timed)], answer() {}, decline() {} } }],
])("%s", (_name, Component, props) => {
  test("behaves like an element", async () => {
    const ref = createRef();
    const onClick = vi.fn();
    show(
      <Component
        {...props}
        ref={ref}
        className="mine"
        style={{ order: 3 }}
        data-testid="root"
        onClick={onClick}
      />,
    );
    const root = await screen.findByTestId("root");
    root.click();
    expect(ref.current).toBe(root);
    expect([root.className, root.style.order, root.dataset.pageAgentIgnore]).toEqual(["mine", "3", "true"]);
    expect(onClick).toHaveBeenCalledOnce();
    if (props.question)
      expect({ ...root.dataset }).toMatchObject({
        askback: "question",
        kind: props.question.kind,
        status: props.question.status,
      });
  });

  test("hydrates a minute later without a warning", async () => {
    const element = (
      <StrictMode>
        <Component {...props} />
      </StrictMode>
    );
    const host = document.body.appendChild(document.createElement("div"));
    host.innerHTML = renderToString(element);
    vi.setSystemTime(Date.now() + 60_000);
    const problems = vi.spyOn(console, "error");
    const root = hydrateRoot(host, element, { onRecoverableError: console.error });
    await waitFor(() => expect(document.querySelector("[data-askback=question] strong")).not.toBeNull());
    expect(problems.mock.calls).toEqual([]);
    act(() => root.unmount());
    host.remove();
  });
});

test("a card given the wrong kind says which to use", () => {
  expect(() => renderToString(<AskUserCard question={approval()} />)).toThrow(
    /kind "approval". Use QuestionCard/,
  );
});
