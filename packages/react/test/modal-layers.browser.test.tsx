import * as Radix from "@radix-ui/react-dialog";
import { screen } from "@testing-library/react";
import { Modal } from "askback/react";
import { useState } from "react";
import { createPortal } from "react-dom";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { userEvent } from "vitest/browser";
import { ask, button, part, show } from "./card-helpers";

/** A modal whose question goes when it is answered. */
function Asking({ onAnswer = () => {}, question = ask(), ...props }) {
  const [pending, setPending] = useState([question]);
  function answer(_id, value) {
    onAnswer(value);
    setPending([]);
  }
  return <Modal chat={{ pending, answer }} {...props} />;
}

const RadixDialog = ({ children }) => (
  <Radix.Root defaultOpen>
    <Radix.Portal>
      <Radix.Overlay />
      <Radix.Content aria-describedby={undefined}>
        <Radix.Title>Settings</Radix.Title>
        {children}
      </Radix.Content>
    </Radix.Portal>
  </Radix.Root>
);

const showModal = (dialog) => void dialog?.showModal();
const NativeDialog = ({ children }) => <dialog ref={showModal}>{children}</dialog>;

describe.each([
  ["Radix", RadixDialog],
  ["showModal()", NativeDialog],
])("above an app's dialog made with %s", (_, AppDialog) => {
  async function setUp() {
    const calls = { onSave: vi.fn(), onAnswer: vi.fn() };
    const app = (isAsking) => (
      <>
        <AppDialog>
          <button onClick={calls.onSave}>Save</button>
        </AppDialog>
        {isAsking && <Asking onAnswer={calls.onAnswer} />}
      </>
    );
    const view = show(app(false));
    await expect.element(await screen.findByRole("button", { name: "Save" })).toHaveFocus();
    view.rerender(app(true));
    await expect.element(part("modal-title")).toHaveFocus();
    return { ...calls, ...view };
  }

  test("the card takes input, and then that dialog and the page do", async () => {
    const { onSave, onAnswer, rerender } = await setUp();
    await userEvent.click(screen.getByRole("textbox"));
    await userEvent.keyboard("Redis{Enter}");
    expect(onAnswer.mock.calls).toEqual([["Redis"]]);
    await expect.element(await screen.findByRole("button", { name: "Save" })).toHaveFocus();
    await userEvent.click(button("Save"));
    rerender(<button onClick={onSave}>Page</button>);
    await userEvent.click(button("Page"));
    expect(onSave).toHaveBeenCalledTimes(2);
  });

  test("Escape closes only the question", async () => {
    await setUp();
    await userEvent.keyboard("{Escape}");
    await expect.poll(() => part("modal")).toBeNull();
    await expect.element(button("Save")).toHaveFocus();
  });
});

test("Tab goes round, and the page behind is out of reach", async () => {
  show([<button key="page">Page</button>, <Asking key="modal" />]);
  expect(screen.queryByRole("button", { name: "Page" })).toBeNull();
  await userEvent.keyboard("{Shift>}{Tab}{/Shift}");
  expect(document.activeElement).toBe(button("Submit"));
  await userEvent.keyboard("{Tab}");
  expect(document.activeElement).toBe(button("Close"));
});

test("a menu that an app's own card puts in the body can be used", async () => {
  const onPick = vi.fn();
  function Own() {
    const [open, setOpen] = useState(false);
    const menu = (
      <button style={{ position: "fixed", top: 0, zIndex: 1001 }} onClick={onPick}>
        Pick
      </button>
    );
    return open ? createPortal(menu, document.body) : <button onClick={() => setOpen(true)}>Menu</button>;
  }
  show(<Asking renderQuestion={() => <Own />} />);
  await userEvent.click(button("Menu"));
  await userEvent.click(button("Pick"));
  expect(onPick).toHaveBeenCalledOnce();
});

test("two modals that open together are answered in turn", async () => {
  const onAnswer = vi.fn();
  show(["a", "b"].map((id) => <Asking key={id} question={ask({ id })} onAnswer={onAnswer} />));
  await userEvent.click(button("Postgres"));
  await userEvent.click(await screen.findByRole("button", { name: "SQLite" }));
  expect(onAnswer.mock.calls).toEqual([["Postgres"], ["SQLite"]]);
  await expect.poll(() => document.querySelector("[inert]")).toBeNull();
});

test("the page does not scroll until the last modal has closed", async () => {
  const overflow = () => getComputedStyle(document.documentElement).overflow;
  show(["a", "b"].map((id) => <Asking key={id} question={ask({ id })} />));
  await userEvent.click(button("Postgres"));
  const last = await screen.findByRole("button", { name: "SQLite" });
  expect(overflow()).toBe("hidden");
  await userEvent.click(last);
  await expect.poll(overflow).toBe("visible");
});

test.each([
  [15, "stable"],
  [0, "auto"],
])(
  "a page with a scrollbar of %i px gets the gutter %s, so that it does not shift",
  async (width, gutter) => {
    // Headless Chromium draws no scrollbars.
    const page = document.documentElement;
    const measure = vi.spyOn(page, "clientWidth", "get").mockReturnValue(window.innerWidth - width);
    onTestFinished(() => measure.mockRestore());
    show(<Asking />);
    await screen.findByRole("dialog");
    expect(getComputedStyle(page).scrollbarGutter).toBe(gutter);
  },
);

test("after the last answer, focus goes back to where it was before the question came", async () => {
  const app = (isAsking) => [<button key="send">Send</button>, isAsking && <Asking key="modal" />];
  const { rerender } = show(app(false));
  button("Send").focus();
  rerender(app(true));
  await userEvent.keyboard("{Escape}");
  await userEvent.click(await screen.findByRole("button", { name: "A question is waiting" }));
  await userEvent.click(await screen.findByRole("button", { name: "Postgres" }));
  await expect.poll(() => document.activeElement.textContent).toBe("Send");
});
