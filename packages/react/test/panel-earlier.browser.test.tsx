import { screen } from "@testing-library/react";
import { createChat } from "askback";
import { AgentPanel, Modal, Transcript, useAgent } from "askback/react";
import { describe, expect, onTestFinished, test } from "vitest";
import { userEvent } from "vitest/browser";
import { call, chatOf, parts, reply } from "./support/fixed-chat";
import { frames, scriptedAgent, serve, show, showHook } from "./support/panel";

const viewport = () => parts("panel-scroll")[0];
const topOf = (element) => element.getBoundingClientRect().top;
const pagesAskedOf = (wire) => wire.requests.filter(({ url }) => url.includes("before="));
const replies = (from, to) =>
  Array.from({ length: to - from }, (_, index) => reply(`${from + index}`, `Reply ${from + index}`));

/** A server with a chat of twice as many items as `exchanges`. */
async function longChat(exchanges) {
  const wire = serve(scriptedAgent(({ messages }) => ({ text: `Re: ${messages.at(-1).text}` })));
  const owner = wire.server.chat({ userId: "ann", chatId: "a" });
  onTestFinished(() => owner.close());
  for (let index = 0; index < exchanges; index++) await owner.run(`Message ${index}`);
  return wire;
}

function Panel({ wire, recent }) {
  const chat = useAgent({ api: "/api", chatId: "a", fetch: wire.fetch, recent });
  return <AgentPanel chat={chat} style={{ height: 400 }} />;
}

describe("with a server", () => {
  test.each(["auto", "none"])(
    "scrolling up loads each page in place, with overflow-anchor %s",
    async (anchor) => {
      const wire = await longChat(45);
      show(<Panel wire={wire} recent={30} />);
      await screen.findByText("Re: Message 44");
      await frames();
      expect([parts("message").length, pagesAskedOf(wire)]).toEqual([30, []]);
      viewport().style.overflowAnchor = anchor;

      for (const [scrollTop, count] of [
        [200, 60],
        [0, 90],
      ]) {
        const arrival = Promise.withResolvers();
        wire.intercept = (_request, pass) => arrival.promise.then(() => pass());
        viewport().scrollTop = scrollTop;
        await screen.findByText("Loading…");
        const row = parts("message")[6];
        const top = topOf(row);
        arrival.resolve();
        await expect.poll(() => parts("message").length).toBe(count);
        await frames();
        expect(Math.abs(topOf(row) - top)).toBeLessThan(1);
      }
      expect([parts("panel-earlier"), pagesAskedOf(wire).length]).toEqual([[], 2]);
    },
  );

  test("a failure is shown, is not repeated by itself, and the keyboard tries again", async () => {
    const wire = await longChat(3);
    wire.intercept = ({ url }, pass) =>
      url.includes("before=") ? Promise.reject(new TypeError("Offline")) : pass();
    show(<Panel wire={wire} recent={3} />);
    expect(await screen.findByRole("alert")).toHaveTextContent("Earlier messages could not be loaded.");
    await frames();
    expect(pagesAskedOf(wire)).toHaveLength(1);

    wire.intercept = (_request, pass) => pass();
    viewport().focus();
    await userEvent.tab();
    expect(document.activeElement).toHaveTextContent("Retry");
    await userEvent.keyboard("{Enter}");
    await screen.findByText("Message 0");
    expect([screen.queryByRole("alert"), document.activeElement]).toEqual([null, viewport()]);
  });

  test("each hook gets the items that it asked for, and a renewed token keeps its pages", async () => {
    const wire = await longChat(5);
    const hook = showHook((token = "old") => {
      const options = { api: "/api", chatId: "a", fetch: wire.fetch, headers: { token } };
      return [useAgent({ ...options, recent: 2 }), useAgent({ ...options, recent: 3 }), useAgent(options)];
    });
    const seen = () =>
      hook.now().map(({ items, hasEarlier, connection }) => `${items.length} ${hasEarlier} ${connection}`);
    await expect.poll(seen).toEqual(["2 true open", "3 true open", "10 false open"]);
    await hook.now()[0].loadEarlier();
    await expect.poll(seen).toEqual(["4 true open", "3 true open", "10 false open"]);
    hook.rerender("new");
    await expect.poll(() => wire.streams().length).toBe(6);
    await expect.poll(seen).toEqual(["4 true open", "3 true open", "10 false open"]);
  });
});

test("a local chat has nothing earlier", async () => {
  const chat = createChat();
  onTestFinished(() => chat.close());
  const hook = showHook(() => useAgent({ chat }));
  await hook.now().loadEarlier();
  expect(hook.now()).toMatchObject({ hasEarlier: false, error: undefined });
});

const panel = (items, more) => <AgentPanel chat={chatOf(items, more)} style={{ height: 400 }} />;
const question = {
  id: "q",
  kind: "ask",
  text: "Which region?",
  choices: [],
  allowFreeform: true,
  agentPath: [],
  expiresAt: null,
  status: "pending",
};
const itemOf = (question) => ({ type: "question", id: question.id, question });

test("a page mounts no row anew, also where it ends inside a run of calls, and announces nothing", async () => {
  const newest = [call("c2"), call("c3"), ...replies(50, 120)];
  const view = show(panel(newest, { hasEarlier: true }));
  const [calls] = parts("panel-tools");
  calls.open = true;
  const rows = parts("message");

  const old = { ...question, id: "old", text: "Long ago?", status: "declined" };
  view.rerender(panel([itemOf(old), ...replies(0, 45), call("c1"), ...newest]));
  expect(
    parts("message")
      .slice(45)
      .every((row, index) => row === rows[index]),
  ).toBe(true);
  expect([calls.isConnected, calls.open]).toEqual([true, true]);

  // Announcements come in order, so the one for the page would be there by now.
  const asked = [itemOf(old), ...replies(0, 45), call("c1"), ...newest, itemOf(question)];
  view.rerender(panel(asked, { pending: [question] }));
  await expect.poll(() => parts("live")[0].textContent).toContain("Which region?");
  expect(parts("live")[0].textContent).not.toContain("Long ago?");
});

describe("a question that is older than the loaded items", () => {
  const older = (question) => ({
    hasEarlier: true,
    earlierQuestions: [question],
    pending: question.status === "pending" ? [question] : [],
  });
  const answerField = () => screen.getByRole("textbox", { name: "Your answer" });

  test("is drawn at the end, and keeps its card when its own page loads", async () => {
    const answers = [];
    const answer = async (...args) => (answers.push(args), { ok: true });
    const view = show(panel(replies(10, 50), { ...older(question), answer }));
    const field = answerField();
    await userEvent.fill(field, "Frankfurt");
    expect(topOf(field)).toBeGreaterThan(topOf(screen.getByText("Reply 49")));

    view.rerender(panel([itemOf(question), ...replies(0, 51)], { pending: [question], answer }));
    expect([parts("question").length, document.activeElement]).toEqual([1, field]);
    expect(topOf(field)).toBeLessThan(topOf(screen.getByText("Reply 50")));
    await userEvent.keyboard("{Enter}");
    await expect.poll(() => answers).toEqual([["q", "Frankfurt"]]);
  });

  test("says that it was asked earlier, which a new question does not", () => {
    const view = show(panel(replies(10, 12), older(question)));
    const fresh = { ...question, id: "fresh" };
    view.rerender(
      panel([...replies(10, 12), itemOf(fresh)], { ...older(question), pending: [question, fresh] }),
    );
    const captioned = parts("panel-question").map((row) =>
      row.textContent.includes("Asked earlier in this chat"),
    );
    expect(captioned).toEqual([true, false]);
  });

  test("leaves Copy on the final reply above it", async () => {
    show(panel(replies(10, 12), older(question)));
    await expect.poll(() => screen.queryAllByRole("button", { name: "Copy" })).toHaveLength(1);
  });

  test.each([
    ["panel", AgentPanel],
    ["modal", Modal],
  ])("leaves its draft on a receipt in the %s when it times out", async (_name, View) => {
    const view = show(<View chat={chatOf(replies(10, 12), older(question))} />);
    await userEvent.fill(await screen.findByRole("textbox", { name: "Your answer" }), "Frankfurt");
    view.rerender(<View chat={chatOf(replies(10, 12), older({ ...question, status: "timed_out" }))} />);
    await expect.poll(() => parts("receipt")[0]?.textContent).toMatch(/Timed out.*Not sent: Frankfurt/);
  });
});

test("a queued message that is no longer loaded is not taken for cancelled", async () => {
  const queued = reply("mine", "And then?", { role: "user", state: "queued" });
  const view = show(panel([...replies(0, 2), queued], { hasEarlier: true }));
  view.rerender(panel(replies(10, 13), { hasEarlier: true }));
  await frames();
  expect(screen.queryByText("And then?")).toBeNull();
});

test("a transcript with no limit on its height stops loading once it fills the window", async () => {
  const loads = [];
  const loadEarlier = async () => void loads.push("page");
  const view = show(<Transcript chat={chatOf(replies(99, 100), { hasEarlier: true, loadEarlier })} />);
  await expect.poll(() => loads).toHaveLength(1);
  view.rerender(<Transcript chat={chatOf(replies(20, 100), { hasEarlier: true, loadEarlier })} />);
  await frames();
  await frames();
  expect(loads).toHaveLength(1);
  await userEvent.click(screen.getByRole("button", { name: "Show earlier messages" }));
  expect(loads).toHaveLength(2);
});
