import { fireEvent, screen, within } from "@testing-library/react";
import { defineAgent, parallel, tool } from "askback";
import { AgentPanel, AskbackProvider, Composer, Modal, Transcript, useAgent } from "askback/react";
import { createRef, useState } from "react";
import { describe, expect, test } from "vitest";
import { page, userEvent } from "vitest/browser";
import * as z from "zod";
import { askDatabase, frames, scriptedAgent, serve, show, showWithoutProvider } from "./support/panel";

function Panel({ wire, chatId = "a", headers, panelRef, ...props }) {
  const chat = useAgent({ api: "/api", chatId, fetch: wire.fetch, headers });
  return <AgentPanel chat={chat} ref={panelRef} {...props} />;
}

const field = () => screen.getByRole("textbox", { name: "Message" });
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const said = (role) => [...document.querySelectorAll(`[data-role=${role}]`)].map((row) => row.textContent);
const status = () => document.querySelector("[data-askback=panel-status]")?.textContent;
async function say(text) {
  await userEvent.fill(field(), text);
  await userEvent.keyboard("{Enter}");
}

/** A tool that works until `finish` is called. */
function slowTool() {
  const { promise, resolve } = Promise.withResolvers();
  const execute = (_, { progress }) => (progress("Half way"), promise);
  return { finish: resolve, tools: { build: tool({ description: "", input: z.object({}), execute }) } };
}
const build = { toolCalls: [{ name: "build" }] };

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

/** No provider is needed around the two parts, and a verb may be wrapped inline. */
function OwnPanel({ wire, chatId = "a" }) {
  const agent = useAgent({ api: "/api", chatId, fetch: wire.fetch });
  const chat = { ...agent, send: (text, options) => agent.send(text, options) };
  return (
    <section style={{ display: "flex", flexDirection: "column", height: 400 }}>
      <Transcript chat={chat} />
      <Composer chat={chat} />
    </section>
  );
}

describe.each([
  ["AgentPanel", Panel],
  ["an app's own panel", OwnPanel],
])("%s", (_name, Panel) => {
  const show = showWithoutProvider;

  test("a failed send keeps its text, also across chats, and is repeated with the same id", async () => {
    const wire = serve();
    wire.intercept = ({ body }, pass) => (body ? Promise.reject(new TypeError("Failed to fetch")) : pass());
    const view = show(<Panel wire={wire} />);
    await say("First");
    expect(await screen.findByRole("alert")).toHaveTextContent("Not sent. The server could not be reached.");
    await userEvent.fill(field(), "Half typed");

    view.rerender(<Panel wire={wire} chatId="b" />);
    expect([said("user"), field().value]).toEqual([[], ""]);
    view.rerender(<Panel wire={wire} />);
    wire.intercept = (_, pass) => pass();
    await press("Retry");
    await screen.findByText("Hello.");
    const [first, second] = wire.requests.filter(({ body }) => body).map(({ body }) => JSON.parse(body).id);
    expect(second).toBe(first);
    expect([said("user"), field().value]).toEqual([["First"], "Half typed"]);
  });

  test("a message that arrived although its response was lost is shown once", async () => {
    const wire = serve();
    wire.intercept = async ({ body }, pass) => {
      const response = await pass();
      if (body) throw new TypeError("Failed to fetch");
      return response;
    };
    show(<Panel wire={wire} />);
    await say("Once");
    await screen.findByText("Hello.");
    expect(said("user")).toEqual(["Once"]);
  });

  test("a refused message says why, and can go back into the composer", async () => {
    const wire = serve();
    const refusal = { error: { code: "too_large", message: "Too long." } };
    wire.intercept = ({ body }, pass) => (body ? Response.json(refusal, { status: 413 }) : pass());
    show(<Panel wire={wire} />);
    await say("An essay");
    expect(await screen.findByRole("alert")).toHaveTextContent("Too long.");
    await press("Edit");
    expect([said("user"), field().value]).toEqual([[], "An essay"]);
    expect(field()).toHaveFocus();
  });

  test.each(["Cancel", "Stop"])("%s keeps queued messages, to send or to edit", async (control) => {
    const { tools } = slowTool();
    const script = ({ messages }) => (messages.at(-1).text === "Build" ? build : { text: "Sent after all." });
    show(<Panel wire={serve(scriptedAgent(script, { tools }))} />);
    await say("Build");
    await screen.findByText("Half way");
    await say("One");
    await say("Two");
    await expect.poll(() => screen.queryAllByText("Queued").length).toBe(2);
    await press(control);
    await expect.poll(() => screen.queryAllByText("Not sent.").length).toBe(2);

    const [one, two] = document.querySelectorAll("[data-askback=message][data-state=cancelled]");
    await userEvent.click(within(two).getByRole("button", { name: "Edit" }));
    expect(field()).toHaveValue("Two");
    await userEvent.click(within(one).getByRole("button", { name: "Send" }));
    await screen.findByText("Sent after all.");
    expect(said("user")).toEqual(["Build", "One"]);
  });

  test("a reader who scrolled up is taken to the end by sending", async () => {
    show(<Panel wire={serve(scriptedAgent(() => ({ text: "Line\n\n".repeat(60) + "End" })))} />);
    await say("One");
    await screen.findByText("End");
    const viewport = screen.getByRole("group", { name: "Conversation" });
    await expect.poll(() => viewport.scrollTop).toBeGreaterThan(0);
    viewport.scrollTop = 0;
    await screen.findByText("Jump to latest");
    await say("Two");
    await expect.poll(() => screen.queryAllByText("End").length).toBe(2);
    await expect
      .poll(() => viewport.scrollHeight - viewport.clientHeight - viewport.scrollTop)
      .toBeLessThan(1);
  });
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
