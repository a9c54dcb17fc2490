import { fireEvent, screen } from "@testing-library/react";
import { defineAgent, parallel } from "askback";
import { AgentPanel, AskbackProvider, Modal, useAgent } from "askback/react";
import { createRef, useState } from "react";
import { expect, test } from "vitest";
import { userEvent } from "vitest/browser";
import { build, field, Panel, press, said, say, slowTool, status } from "./support/live-panel";
import { askDatabase, frames, scriptedAgent, serve, show } from "./support/panel";

test("a task is typed, a card is clicked, the agent goes on, and a reload shows the same", async () => {
  const wire = serve(scriptedAgent([{ text: "One **thing**.", ...askDatabase }, { text: "Set up." }]));
  const view = show(<Panel wire={wire} />);
  await screen.findByText("Send a message to start.");
  await say("Make a <b>blog</b>");
  await screen.findByRole("button", { name: "Postgres" });
  expect(field()).toHaveFocus();
  await press("Postgres");
  await screen.findByText("The reply is complete.");

  view.rerender(<Panel key="reloaded" wire={{ fetch: (...args) => wire.fetch(...args) }} />);
  await expect.poll(() => said("assistant")).toEqual(["One thing.", "Set up."]);
  expect(said("user")).toEqual(["Make a <b>blog</b>"]);
  expect(document.querySelector("[data-askback=question]")).toHaveTextContent("Answered: Postgres");
});

test("Shift+Enter, the Enter of an IME and a blank message send nothing", async () => {
  const wire = serve();
  show(<Panel wire={wire} />);
  await say("  ");
  await userEvent.fill(field(), "One");
  fireEvent.keyDown(field(), { key: "Enter", isComposing: true });
  fireEvent.keyDown(field(), { key: "Enter", keyCode: 229 });
  await userEvent.keyboard("{Shift>}{Enter}{/Shift}Two");
  await press("Send");
  await screen.findByText("Hello.");
  expect(said("user")).toEqual(["One\nTwo"]);
});

test("tool activity and a queued message show, and Pause and Resume hold the run", async () => {
  const { tools, finish } = slowTool();
  show(<Panel wire={serve(scriptedAgent([build, { text: "Built." }, { text: "Next." }], { tools }))} />);
  await say("Build");
  await screen.findByText("Half way");
  await say("Then this");
  await screen.findByText("Queued");
  await press("Pause");
  await screen.findByText("Pausing after this step…");
  finish("3 files");
  await screen.findByText("Paused");
  await userEvent.click(await screen.findByText("Done"));
  await screen.findByText("3 files");
  expect(said("assistant")).toEqual([]);
  await press("Resume");
  await expect.poll(() => said("assistant")).toEqual(["Built.", "Next."]);
  expect(screen.queryByText("Queued")).toBeNull();
});

test("a Cancel that fails says so, and one that works leaves a notice translated by its code", async () => {
  const wire = serve(scriptedAgent([askDatabase]));
  show(
    <AskbackProvider labels={{ notice: ({ code }) => `Hinweis ${code}` }}>
      <Panel wire={wire} />
    </AskbackProvider>,
  );
  await say("Start");
  await screen.findByRole("button", { name: "Postgres" });
  wire.intercept = () => Promise.reject(new TypeError("Failed to fetch"));
  await press("Cancel");
  await screen.findByRole("alert");
  wire.intercept = (_, pass) => pass();
  await press("Cancel");
  await screen.findByText("Hinweis cancelled");
  expect([screen.queryByRole("alert"), status()]).toEqual([null, undefined]);
  expect(field()).toHaveFocus();
});

test("a failed run that cannot be retried offers no Retry", async () => {
  const failure = Object.assign(new Error("The provider refused."), { retryable: false });
  show(<Panel wire={serve(scriptedAgent([failure]))} />);
  await say("Start");
  expect(await screen.findByRole("alert")).toHaveTextContent("The provider refused.");
  expect(screen.queryByRole("button", { name: "Retry" })).toBeNull();
});

test("any other failed run does", async () => {
  const failure = new Error("The provider refused.");
  show(<Panel wire={serve(scriptedAgent([failure, { text: "Back." }]))} />);
  await say("Start");
  expect(await screen.findByRole("alert")).toHaveTextContent("The provider refused.");
  await press("Retry");
  await screen.findByText("Back.");
  expect(screen.queryByRole("alert")).toBeNull();
});

test("a lost connection shows until it is back", async () => {
  const wire = serve();
  wire.intercept = () => Promise.reject(new TypeError("Failed to fetch"));
  show(<Panel wire={wire} />);
  const warning = () => document.querySelector("[data-askback=panel] [data-tone=warning]");
  await expect.poll(() => warning()?.textContent).toBe("Connection lost. Reconnecting…");
  wire.intercept = (_, pass) => pass();
  await expect.poll(warning).toBeNull();
});

test("a chat that the server refuses says why, and Retry loads it", async () => {
  let user = "nobody";
  show(<Panel wire={serve()} headers={() => ({ user })} />);
  await screen.findByRole("alert");
  user = "ann";
  await press("Retry");
  await screen.findByText("Send a message to start.");
  expect(screen.queryByRole("alert")).toBeNull();
});

test("parallel streams stay apart, and the status names only who works", async () => {
  const streams = {};
  const speaker = (name) => {
    const generate = (_, { onText }) => new Promise(() => (streams[name] = onText));
    return defineAgent({ name, instructions: "", model: { generate } });
  };
  const agents = [speaker("red"), speaker("blue"), scriptedAgent([askDatabase], { name: "asker" })];
  show(<Panel wire={serve(parallel({ name: "team", agents }))} />);
  await say("Go");
  await screen.findByRole("button", { name: "Postgres" });
  await expect.poll(() => Object.keys(streams).length).toBe(2);
  for (const [name, text] of [
    ["red", "R1 "],
    ["blue", "B1 "],
    ["red", "R2"],
    ["blue", "B2"],
  ])
    streams[name](text);
  await expect.poll(() => said("assistant")).toEqual(["redR1 R2", "blueB1 B2"]);
  expect(status()).toContain("Working: red and blue");
});

test("beside a modal, a question is drawn once and stays reachable with its draft", async () => {
  const { fetch } = serve(scriptedAgent([askDatabase, { text: "Set up." }]));
  function Paired() {
    const chat = useAgent({ api: "/api", chatId: "a", fetch });
    const [open, setOpen] = useState(false);
    return (
      <>
        <AgentPanel chat={chat} onOpenQuestion={() => setOpen(true)} />
        <Modal chat={chat} open={open} onOpenChange={setOpen} />
      </>
    );
  }
  show(<Paired />);
  await say("Start");
  await screen.findByRole("dialog");
  expect(document.querySelectorAll("[data-askback=question]")).toHaveLength(1);
  await userEvent.fill(screen.getByRole("textbox"), "Redis");
  await userEvent.keyboard("{Escape}");
  const opener = document.querySelector("[data-askback=panel-opener]");
  expect(opener).toHaveTextContent(/Which database\?.*\d:\d\d/);
  await press("Open question");
  await userEvent.click(await screen.findByDisplayValue("Redis"));
  await userEvent.keyboard("{Enter}");
  await screen.findByText("Set up.");
  await frames();
  expect(document.querySelector("[data-askback=panel] [data-askback=question]")).toHaveTextContent(
    "Answered: Redis",
  );
});

test("a typed reply shows once, and what was typed on the card moves to the composer", async () => {
  const feedback = [];
  const own = (question) => void feedback.push(question.feedback);
  show(<Panel wire={serve(scriptedAgent([askDatabase, { text: "Set up." }]))} renderQuestion={own} />);
  await say("Start");
  await userEvent.fill(await screen.findByRole("textbox", { name: "Something else" }), "Redis");
  await say("DuckDB");
  await screen.findByText("Set up.");
  expect(document.querySelector("[data-askback=panel]").textContent.match(/DuckDB/g)).toHaveLength(1);
  expect(feedback.at(-1)).toBe("DuckDB");
  await press("Edit as a message");
  expect(field()).toHaveValue("Redis");
  expect(field()).toHaveFocus();
});

test("the root takes a ref and an element's props, and renderQuestion draws the card", async () => {
  const ref = createRef();
  const own = (question, { onAnswer }) =>
    question.status === "pending" ? (
      <button onClick={() => onAnswer(question.id, "Own")}>Mine</button>
    ) : undefined;
  const wire = serve(scriptedAgent([askDatabase, { text: "Set up." }]));
  show(<Panel wire={wire} panelRef={ref} className="wide" id="chat" renderQuestion={own} />);
  await say("Start");
  await press("Mine");
  await expect.poll(() => ref.current.matches("#chat.wide[data-askback=panel][data-status=idle]")).toBe(true);
  expect(ref.current).toHaveTextContent("Answered: Own");
});
