import { screen, within } from "@testing-library/react";
import { Composer, Transcript, useAgent } from "askback/react";
import { describe, expect, test } from "vitest";
import { userEvent } from "vitest/browser";
import { build, field, Panel, press, said, say, slowTool } from "./support/live-panel";
import { scriptedAgent, serve, showWithoutProvider as show } from "./support/panel";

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
