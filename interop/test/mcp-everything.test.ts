import { createRequire } from "node:module";
import { mcpTools } from "askback/mcp";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { calling, CAN_ASK, INFO, VERSIONS } from "./support/mcp";
import { pending, statuses } from "./support/questions";

const SERVER = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/server-everything/dist/index.js",
);
const FORM = "trigger-elicitation-request";
const LINK = "trigger-url-elicitation";

describe.each(VERSIONS)("$name with server-everything", ({ Client, Stdio }) => {
  const client = new Client(INFO, CAN_ASK);
  let tools;
  const connect = () =>
    client.connect(new Stdio({ command: process.execPath, args: [SERVER, "stdio"], stderr: "ignore" }));
  beforeAll(async () => {
    await connect();
    tools = await mcpTools(client, { needsApproval: false });
  });
  afterAll(() => client.close());

  it("asks before a call that the server says is read-only, and checks an edit", async () => {
    const { chat, told, model } = calling(await mcpTools(client), "get-sum", { a: 1, b: 2 });
    const [question] = await pending(chat);
    expect(question).toMatchObject({ kind: "approval", tool: "get-sum", input: { a: 1, b: 2 } });
    expect(await chat.answer(question.id, { input: { a: "x", b: 2 } })).toMatchObject({ reason: "invalid" });
    await chat.answer(question.id, { input: { a: 40, b: 2 } });
    expect(await told).toContain("42");
    expect(model.requests[0].tools.find(({ name }) => name === "get-sum").parameters.required).toEqual([
      "a",
      "b",
    ]);
  });

  it("lets the app decide which calls need approval", async () => {
    const needsApproval = vi.fn(({ annotations }) => !annotations.readOnlyHint);
    const { told } = calling(await mcpTools(client, { needsApproval, prefix: "x_" }), "x_echo", {
      message: "hi",
    });
    expect(await told).toBe("Echo: hi");
    expect(needsApproval.mock.calls[0]).toMatchObject([
      { name: "echo", input: { message: "hi" } },
      { userId: "user-a" },
    ]);
  });

  it("shows progress, and names an image without its bytes", async () => {
    const slow = calling(tools, "trigger-long-running-operation", { duration: 0.6, steps: 3 });
    expect(await slow.told).toContain("completed");
    expect([...slow.progress].join()).toMatch(/\d \/ 3/);
    expect(await calling(tools, "get-tiny-image").told).toContain("[image image/png, not shown]");
  });

  it("turns elicitation into a form, with no clock running while the person decides", async () => {
    vi.useFakeTimers({ shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const { chat, told } = calling(tools, FORM, {}, { inactivityTimeoutMs: 70_000 });
    const [question] = await pending(chat);
    expect(question.kind).toBe("form");
    expect(Object.keys(question.schema.properties)).toHaveLength(13);
    await vi.advanceTimersByTimeAsync(200_000);
    const values = {
      name: "Test",
      integer: 7,
      titledMultipleSelectEnum: ["fish-2"],
      legacyTitledEnum: "pet-2",
    };
    expect(await chat.answer(question.id, values)).toMatchObject({ ok: true });
    expect(JSON.parse((await told).split("Raw result:")[1])).toMatchObject({
      action: "accept",
      content: values,
    });
  });

  it.each([
    ["a skip", "decline", (chat, id) => chat.decline(id)],
    ["a typed message", "cancel", (chat) => chat.send("Never mind")],
  ])("maps %s to %s", async (_name, action, close) => {
    const { chat, told, item } = calling(tools, FORM);
    await close(chat, (await pending(chat))[0].id);
    await told;
    expect(item().output).toContain(`"action": "${action}"`);
  });

  it("maps a timeout to cancel", async () => {
    const { told } = calling(await mcpTools(client, { needsApproval: false, askUserTimeoutMs: 20 }), FORM);
    expect(await told).toContain('"action": "cancel"');
  });

  it("shows a link's whole address, and no other link", async () => {
    const url = "https://exаmple.invalid/sign-in?next=a_b_c&x=(1)";
    const { chat, told } = calling(tools, LINK, { url, message: "[Your bank](https://other.invalid) ```" });
    const [question] = await pending(chat);
    const shown = "https://xn--exmple-4nf.invalid/sign-in?next=a_b_c&x=(1)";
    expect(question).toMatchObject({ kind: "approval", input: { url: shown }, editable: false });
    expect(question.text).toMatch(/^The server “Everything Reference Server” asks:/);
    expect(question.text).toContain(`\\[Your bank\\](https://other.invalid) \\\`\\\`\\\`\n\n<${shown}>`);
    await chat.answer(question.id);
    expect(await told).toContain('"action": "accept"');
  });

  it("refuses a link that is not a web address", async () => {
    const { chat, told, item } = calling(tools, LINK, { url: "javascript:void(0)" });
    expect(await told).toContain("not an http or https address");
    expect(item().status).toBe("failed");
    expect(statuses(chat)).toEqual([]);
  });

  it("tries a call again once the person has confirmed the link that it needs", async () => {
    const { chat, told } = calling(tools, LINK, { url: "https://a.invalid/", errorPath: true });
    await chat.answer((await pending(chat))[0].id);
    await expect.poll(() => chat.getState().pending[0]?.input).toEqual({ url: "https://a.invalid/" });
    await chat.decline(chat.getState().pending[0].id);
    expect(await told).toContain('"action": "decline"');

    const refused = calling(tools, LINK, { url: "https://b.invalid/", errorPath: true });
    await refused.chat.decline((await pending(refused.chat))[0].id);
    expect(await refused.told).toContain("did not run");
  });

  it("works again once the app has connected a client that had closed", async () => {
    await client.close();
    expect(await calling(tools, "echo", { message: "hi" }).told).toContain("cannot be reached");
    await connect();
    const { chat, told } = calling(tools, FORM);
    await chat.decline((await pending(chat))[0].id);
    expect(await told).toContain('"action": "decline"');
  });

  it("gives each of several users their own question, also when one cancels", async () => {
    const others = await mcpTools(client, { needsApproval: false });
    const users = ["a", "b", "c", "d"].map((userId, at) => ({
      userId,
      ...calling(at % 2 ? tools : others, LINK, { url: `https://${userId}.invalid/` }, { userId }),
    }));
    for (const user of users) {
      user.chat.on("question", ({ id }) => (user.userId === "b" ? user.chat.cancel() : user.chat.answer(id)));
    }
    for (const { userId, chat, told } of users) {
      const text = await told;
      const shown = chat.getState().items.flatMap((item) => item.question?.input.url ?? []);
      expect(shown).toEqual([`https://${userId}.invalid/`]);
      if (userId !== "b") expect(text).toContain(`URL: https://${userId}.invalid/`);
    }
  });
});
