import { screen } from "@testing-library/react";
import { AgentPanel, AskbackProvider, Composer } from "askback/react";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { userEvent } from "vitest/browser";
import { call, chatOf, field, parts, reply, working } from "./support/fixed-chat";
import { frames, show } from "./support/panel";

describe("the default look", () => {
  const line = () => document.querySelector("[data-askback=panel-tools] > summary").textContent;

  test("a run of calls says what is happening, then what happened", async () => {
    const first = [call("1"), call("2", { status: "failed", error: "Down" })];
    const third = { name: "track", title: undefined };
    const view = show(
      <AgentPanel
        chat={chatOf([...first, call("3", { ...third, status: "running", progress: "2 of 5" })])}
      />,
    );
    expect(line()).toBe("Runningtrack2 of 5Failed: 1");
    view.rerender(
      <AgentPanel chat={chatOf([...first, call("3", { ...third, status: "running", waiting: true })])} />,
    );
    expect(line()).toBe("trackWaiting for an answerFailed: 1");
    view.rerender(<AgentPanel chat={chatOf([...first, call("3", third)])} />);
    expect(line()).toBe("List orders · track3 stepsFailed: 1");

    expect(parts("panel-tool")[1]).not.toBeVisible();
    await userEvent.click(screen.getByText("3 steps"));
    await userEvent.click(parts("panel-tool")[1].firstChild);
    expect(await screen.findByText("Down")).toBeVisible();
  });

  test("a run stays one line however long it is", () => {
    show(<AgentPanel chat={chatOf(Array.from({ length: 100 }, (_, n) => call(`${n}`)))} />);
    expect([parts("panel-tools").length, line()]).toEqual([1, "List orders100 steps"]);
  });

  test("reasoning is folded, and streams once it is opened", async () => {
    const chat = (text, state) =>
      chatOf([{ type: "reasoning", id: "r", text, state, agentPath: ["assistant"] }]);
    const view = show(<AgentPanel chat={chat("First", "streaming")} />);
    expect(screen.queryByText("First")).toBeNull();
    await userEvent.click(screen.getByText("Thinking…"));
    await screen.findByText("First");
    view.rerender(<AgentPanel chat={chat("First, then", "done")} />);
    expect(parts("panel-reasoning")[0]).toHaveTextContent("ReasoningFirst, then");
  });

  test("a batch is one card where its first question is, and a delta asks renderQuestion nothing", async () => {
    const [size, colour, own] = ["Size", "Colour", "Own"].map((id) => ({
      type: "question",
      id,
      question: {
        id,
        kind: "ask",
        text: `${id}?`,
        header: id,
        batch: "b",
        choices: [],
        agentPath: [],
        expiresAt: null,
        status: "declined",
      },
    }));
    const items = [size, call("between"), colour, own];
    const asked = vi.fn();
    const panel = (text) => (
      <AgentPanel
        chat={chatOf([...items, reply("live", text)], working)}
        renderQuestion={({ id }) => (asked(), id === "Own" ? <p>Mine</p> : undefined)}
      />
    );
    const view = show(panel("a"));
    const rows = () => parts("panel-question").map((row) => row.textContent);
    await expect.poll(rows).toEqual([expect.stringMatching(/Size.*Colour/), "Mine"]);
    asked.mockClear();
    view.rerender(panel("a b"));
    expect(asked).not.toHaveBeenCalled();
  });

  test("agents go by their titles", () => {
    const who = { agentPath: ["team", "db_admin"], agentTitles: ["Team", "Database"] };
    const items = [
      { type: "agent", id: "a", status: "running", ...who },
      reply("m", "Hi", who),
      call("t", who),
    ];
    show(<AgentPanel chat={chatOf(items, working)} />);
    expect(parts("panel")[0]).toHaveTextContent(/DatabaseHi.*Database › List orders.*Working: Database/);
    expect(parts("panel")[0]).not.toHaveTextContent("db_admin");
  });

  test("a reply and its code can be copied, and a refusal is said", async () => {
    const write = vi.spyOn(navigator.clipboard, "writeText").mockResolvedValue();
    onTestFinished(() => write.mockRestore());
    const text = "Run **this**:\n\n```sh\nls *.gz\n```";
    show(<AgentPanel chat={chatOf([reply("1", text)])} />);
    await userEvent.click(await screen.findByRole("button", { name: "Copy code" }));
    await screen.findByText("Copied");
    write.mockRejectedValue(new Error("Denied"));
    await userEvent.click(screen.getByRole("button", { name: "Copy" }));
    await screen.findByText("The browser did not allow copying.");
    expect(write.mock.calls).toEqual([["ls *.gz"], [text]]);
  });

  test("once the parser is there, no raw Markdown is ever drawn", async () => {
    const view = show(<AgentPanel chat={chatOf([reply("1", "**One**")])} />);
    await screen.findByText("One");
    view.rerender(<AgentPanel chat={chatOf([reply("2", "**Two**")])} />);
    expect(parts("markdown")[0].textContent).toBe("Two");
  });

  test("a task that does nothing now is not called running", () => {
    const tasks = ["streams", "held", "skipped"].map((id) => ({
      id,
      agent: id,
      description: "",
      dependsOn: [],
    }));
    const plan = {
      type: "plan",
      id: "p",
      agentPath: [],
      plan: { summary: "", phases: [{ title: "", tasks }] },
    };
    const agent = (id, more) => ({
      type: "agent",
      id,
      agentPath: [id],
      status: "running",
      task: { planId: "p", id },
      ...more,
    });
    const items = [
      plan,
      agent("streams"),
      agent("held"),
      agent("skipped", { status: "cancelled", skipped: true }),
      reply("m", "Still", { state: "streaming", agentPath: ["streams"] }),
    ];
    show(<AgentPanel chat={chatOf(items, { activeRun: { id: "run", working: true, paused: true } })} />);
    expect(parts("badge").map((badge) => badge.textContent)).toEqual(["Running", "Paused", "Not run"]);
  });

  test("a notice that a translation does not know keeps its English text", () => {
    const notice = { type: "notice", id: "n", code: "from_the_future", text: "Something new." };
    show(
      <AskbackProvider labels={{ notice: () => undefined }}>
        <AgentPanel chat={chatOf([notice])} />
      </AskbackProvider>,
    );
    expect(parts("panel-notice")[0]).toHaveTextContent("Something new.");
  });

  test("calls that a grant passed say so once, and offer to revoke it", async () => {
    const grant = { id: "g", scope: "example.com" };
    const revokeGrant = vi.fn().mockRejectedValueOnce(new TypeError("Failed to fetch"));
    show(
      <AgentPanel chat={chatOf([call("1", { grant }), call("2"), call("3", { grant })], { revokeGrant })} />,
    );
    expect(parts("panel-grant").map((note) => note.textContent)).toEqual([
      "Always allowed: List orders (example.com)Revoke",
    ]);
    await userEvent.click(screen.getByRole("button", { name: "Revoke" }));
    expect(await screen.findByRole("alert")).toHaveTextContent("could not be reached");
    await userEvent.click(screen.getByRole("button", { name: "Revoke" }));
    await expect.poll(() => document.activeElement.textContent).toContain("Revoked.");
    expect(revokeGrant.mock.calls).toEqual([["g"], ["g"]]);
  });
});

describe("the composer", () => {
  const question = (more) => ({
    id: "q",
    text: "Go?",
    agentPath: [],
    expiresAt: null,
    status: "pending",
    ...more,
  });

  test("it grows with its text up to a limit, and its controls are large enough to tap", async () => {
    show(<AgentPanel chat={chatOf([], working)} style={{ width: 360, height: 600 }} />);
    const heights = [];
    for (const lines of [1, 3, 50, 100]) {
      await userEvent.fill(field(), "a\n".repeat(lines).trim());
      await frames();
      heights.push(field().offsetHeight);
    }
    expect([heights[1] - heights[0], heights[3] - heights[2]]).toEqual([42, 0]);
    for (const button of screen.getAllByRole("button"))
      expect(button.offsetHeight).toBeGreaterThanOrEqual(32);
  });

  test("its draft is kept for a reload, and forgotten when it unmounts", async () => {
    const before = show(<AgentPanel chat={chatOf([])} />);
    await userEvent.fill(field(), "Half typed");
    // A reload unmounts nothing, so the next page finds what is stored now.
    const stored = { ...sessionStorage };
    before.unmount();
    expect(Object.values(sessionStorage).join()).not.toContain("Half typed");
    Object.assign(sessionStorage, stored);
    show(<AgentPanel chat={chatOf([])} />);
    expect(field()).toHaveValue("Half typed");
  });

  test("while a form asks for a secret, it says why it takes no message", async () => {
    const send = vi.fn();
    const schema = { type: "object", properties: { key: { type: "string", format: "password" } } };
    const view = show(<Composer chat={chatOf([], { send })} />);
    await userEvent.fill(field(), "Typed before");
    view.rerender(<Composer chat={chatOf([], { send, pending: [question({ kind: "form", schema })] })} />);
    await userEvent.keyboard("sk-123{Enter}");
    expect(field()).toHaveAccessibleDescription(/asks for a secret/);
    expect([field().value, send.mock.calls]).toEqual(["Typed before", []]);
  });

  test("at a checkpoint, a queued message says that Stop lets it start", () => {
    const items = [reply("m", "continue", { role: "user", state: "queued" })];
    const view = show(<AgentPanel chat={chatOf(items, working)} />);
    view.rerender(
      <AgentPanel chat={chatOf(items, { ...working, pending: [question({ kind: "checkpoint" })] })} />,
    );
    expect(parts("message")[0]).toHaveTextContent("It starts even after Stop");
  });
});
