import { act, fireEvent, render, screen } from "@testing-library/react";
import { createChat } from "askback";
import { Modal, useAgent, useAskUser } from "askback/react";
import { StrictMode } from "react";
import { expect, test, vi } from "vitest";
import { userEvent } from "vitest/browser";
import { approval, ask, button, clearSpoken, part, show, spoken, stopClock } from "./card-helpers";

const chatOf = (pending, more = {}) => ({ pending, answer: vi.fn(), decline: vi.fn(), ...more });
const dialog = () => screen.queryByRole("dialog");
const wait = (ms) => act(() => vi.advanceTimersByTimeAsync(ms));
const itemsOf = (...questions) =>
  questions.map((question) => ({ type: "question", id: question.id, question }));

test("it focuses its heading, has its own live region, and skips other people's questions", async () => {
  await clearSpoken();
  show(<Modal chat={chatOf([ask({ canAnswer: false }), approval()])} />);
  expect(screen.getByRole("dialog", { name: "A question for you" })).toContainElement(button("Approve"));
  expect(document.activeElement).toBe(part("modal-title"));
  await expect.poll(() => dialog().querySelector("[aria-live]").textContent).toBe("New question: Refund?");
  expect(part("overlay").dataset.pageAgentIgnore).toBe("true");
});

test("Escape answers nothing, frees the page and keeps the draft, with no provider", async () => {
  const chat = chatOf([ask()]);
  const onClick = vi.fn();
  render(
    <StrictMode>
      <button onClick={onClick}>Page</button>
      <Modal chat={chat} />
    </StrictMode>,
  );
  await userEvent.fill(await screen.findByRole("textbox"), "Duck");
  fireEvent.keyDown(screen.getByRole("textbox"), { key: "Escape", keyCode: 229 });
  expect(dialog()).not.toBeNull();
  await userEvent.keyboard("{Escape}");
  await expect.poll(dialog).toBeNull();
  await expect.element(button("A question is waiting")).toHaveFocus();
  await userEvent.click(button("Page"));
  expect(onClick).toHaveBeenCalledOnce();
  await userEvent.click(button("A question is waiting"));
  expect((await screen.findByRole("textbox")).value).toBe("Duck");
  expect([chat.answer.mock.calls, chat.decline.mock.calls]).toEqual([[], []]);
});

test.each([undefined, true])(
  "it waits for a pause in typing, and gives focus back (open: %s)",
  async (open) => {
    stopClock();
    const app = (pending) => [
      <input key="composer" />,
      <Modal key="modal" open={open} chat={chatOf(pending)} />,
    ];
    const { rerender } = show(app([]));
    const composer = screen.getByRole("textbox");
    composer.focus();
    fireEvent.keyDown(composer, { key: "a" });
    rerender(app([approval()]));
    for (let keys = 0; keys < 10; keys++) {
      await wait(600);
      fireEvent.keyDown(composer, { key: "a" });
    }
    fireEvent.compositionStart(composer);
    await wait(10_000);
    expect([dialog(), document.activeElement]).toEqual([null, composer]);
    fireEvent.compositionEnd(composer);
    await wait(1300);
    expect(dialog()).not.toBeNull();
    rerender(app([]));
    await wait(100);
    expect(document.activeElement).toBe(composer);
  },
);

test("a controlled modal reports each change once, and a dismissed question does not reopen it", () => {
  const onOpenChange = vi.fn();
  const modal = (open, ...pending) => (
    <Modal chat={chatOf(pending)} open={open} onOpenChange={onOpenChange} />
  );
  const { rerender } = show(modal(false));
  rerender(modal(false, ask()));
  expect(dialog()).toBeNull();
  rerender(modal(true, ask()));
  fireEvent.click(button("Close"));
  rerender(modal(false, ask()));
  rerender(modal(false, ask(), approval()));
  rerender(modal(true, ask(), approval()));
  rerender(modal(true));
  expect(onOpenChange.mock.calls.flat()).toEqual([true, false, true, false]);
});

test("a question that expires with a draft stays until the draft is sent", async () => {
  const send = vi.fn();
  const { rerender } = show(<Modal chat={chatOf([ask()], { send, items: itemsOf(ask()) })} />);
  fireEvent.change(screen.getByRole("textbox"), { target: { value: "Duck" } });
  rerender(<Modal chat={chatOf([], { send, items: itemsOf(ask({ status: "timed_out" })) })} />);
  expect(part("outcome").textContent).toBe("Timed out");
  await userEvent.click(button("Send as a message"));
  await expect.poll(dialog).toBeNull();
  expect(send.mock.calls).toEqual([["Duck"]]);
});

test("a draft does not follow the modal into another chat", () => {
  const { rerender } = show(<Modal chat={chatOf([ask()], { items: itemsOf(ask()) })} />);
  fireEvent.change(screen.getByRole("textbox"), { target: { value: "Duck" } });
  rerender(<Modal chat={chatOf([], { items: [] })} />);
  expect(dialog()).toBeNull();
});

test("an answer that came too late shows the one that won, then the next question", async () => {
  const answer = () => ({
    ok: false,
    reason: "closed",
    question: ask({ status: "answered", answer: "SQLite" }),
  });
  const { rerender } = show(<Modal chat={chatOf([ask(), approval()], { answer })} />);
  await act(async () => button("Postgres").click());
  rerender(<Modal chat={chatOf([approval()])} />);
  expect(part("outcome").textContent).toBe("Answered: SQLite");
  fireEvent.click(button("Close"));
  expect(part("question").dataset.kind).toBe("approval");
});

test("with a real chat, a double click answers only the first of two questions", async () => {
  await clearSpoken();
  const chat = createChat({});
  const App = () => <Modal chat={useAgent({ chat })} />;
  show(<App />, { inputGuardMs: 500 });
  const [first, second] = ["First?", "Second?"].map((text) => chat.ask({ text, choices: ["Yes", "No"] }));
  await screen.findByRole("dialog", { name: "2 questions for you" });
  await expect.poll(() => button("Yes").ariaDisabled).toBeNull();
  // The guard lasts until the clock runs again, however slowly the second click comes.
  stopClock();
  await userEvent.dblClick(button("Yes"));
  expect((await first).answer).toBe("Yes");
  await wait(0);
  await wait(500);
  vi.useRealTimers();
  expect(chat.getState().pending.map(({ text }) => text)).toEqual(["Second?"]);
  expect(document.activeElement).toBe(part("modal-title"));
  await userEvent.click(button("No"));
  expect((await second).answer).toBe("No");
  await expect.poll(dialog).toBeNull();
  await expect.poll(spoken).toContain("Answered");
  await chat.close();
});

test("an extension that the person's own answer overtook does not make that answer late", async () => {
  const answered = ask({ status: "answered", answer: "Redis" });
  const replies = {};
  const held = (verb) => () => new Promise((resolve) => (replies[verb] = resolve));
  const verbs = { answer: held("answer"), extend: held("extend") };
  const { rerender } = show(<Modal chat={chatOf([ask({ expiresAt: Date.now() + 300_000 })], verbs)} />);
  fireEvent.change(screen.getByRole("textbox"), { target: { value: "Redis" } });
  fireEvent.click(button("Submit"));
  await act(async () => replies.extend({ ok: false, reason: "closed", question: answered }));
  await act(async () => replies.answer({ ok: true, question: answered }));
  rerender(<Modal chat={chatOf([], verbs)} />);
  expect(dialog()).toBeNull();
});

test("with useAskUser, a draft that is left is shown but not offered as a message to nobody", async () => {
  const controller = new AbortController();
  function Asking() {
    const asker = useAskUser();
    return (
      <>
        <button onClick={() => asker.ask("Name?", { signal: controller.signal })}>Ask</button>
        <Modal chat={asker} />
      </>
    );
  }
  show(<Asking />);
  fireEvent.click(button("Ask"));
  fireEvent.change(await screen.findByRole("textbox"), { target: { value: "Redis" } });
  controller.abort();
  await screen.findByText("Not sent: Redis");
  expect(screen.queryByRole("button", { name: "Send as a message" })).toBeNull();
});
