import { createChat } from "askback";
import { expect, test, vi } from "vitest";
import { agentWith, call, calls, resultsIn, say, spyTool, strictModel } from "../support/chats";
import { serve } from "./support";

/** The scripted model calls `fetch` with the JSON of each message. */
const script = ({ messages }) =>
  messages.at(-1).role === "user" ? calls(call("fetch", messages.at(-1).text)) : say("Done");

async function granted(rule = ({ host }) => ({ remember: host })) {
  const needsApproval = vi.fn(rule);
  const tools = { fetch: spyTool({ needsApproval }) };
  const app = serve(script, { tools });
  let chats = 0;
  /** Asks for the call in a new chat. */
  async function request(input, user = "ann") {
    const chatId = `c${chats++}`;
    await app.post(`/chat/${chatId}/messages`, { text: JSON.stringify(input) }, user);
    return app.settled(chatId, user);
  }
  const asks = async (...given) => (await request(...given)).pending.length === 1;
  const early = (await request({ host: "a.com" })).pending[0];
  const { id } = (await request({ host: "a.com" })).pending[0];
  const { body } = await app.post(`/questions/${id}/answer`, { answer: { remember: true } });
  await app.settled("c1");
  return { app, tools, needsApproval, request, asks, early, receipt: body.question };
}

test("a grant passes the same user's call in any chat, says so, and can be revoked", async () => {
  const { app, tools, request, asks, receipt } = await granted();
  expect(receipt).toMatchObject({ status: "answered", remember: "a.com", remembered: true });
  expect(receipt.answer).toBeUndefined();
  const [grant] = (await app.get("/grants")).body.grants;
  expect(grant).toMatchObject({ agent: "assistant", tool: "fetch", scope: "a.com" });

  const { items } = await request({ host: "a.com" });
  expect(items[1]).toMatchObject({ type: "tool", status: "done", grant: { id: grant.id, scope: "a.com" } });
  expect(tools.fetch.execute).toHaveBeenCalledTimes(2);
  expect([await asks({ host: "b.com" }), await asks({ host: "a.com" }, "bob")]).toEqual([true, true]);
  await app.request("DELETE", `/grants/${grant.id}`);
  expect(await asks({ host: "a.com" })).toBe(true);
});

test.each([
  ["no longer offers it", true],
  ["offers it with no scope", { remember: true }],
  ["offers a blank scope", { remember: " " }],
  ["names an assignee", { remember: "a.com", assignee: { user: "ann" } }],
])("it does not pass a call whose rule %s", async (_, ruling) => {
  const { needsApproval, asks } = await granted();
  needsApproval.mockReturnValue(ruling);
  expect(await asks({ host: "a.com" })).toBe(true);
});

test("it does not pass a call that was already asked about, an unattended one, or another agent's", async () => {
  const { app, tools, early } = await granted();
  await app.post(`/questions/${early.id}/decline`);
  await app.settled("c0");
  for (const [name, unattended] of [
    ["assistant", true],
    ["other", false],
  ]) {
    const model = strictModel(script);
    const chat = createChat({
      store: app.store,
      userId: "ann",
      agent: agentWith(model, { name, tools }),
      unattended,
      onAskUser: () => "no",
    });
    await chat.run('{"host":"a.com"}').finally(chat.close);
    expect(resultsIn(model.requests[1])[0]).toMatch(/^Not run/);
  }
  expect(tools.fetch.execute).toHaveBeenCalledOnce();
});

test("remember is refused where it was not offered, and beside an edit", async () => {
  const { app, request, needsApproval, early } = await granted();
  const status = async ({ id }, answer) => (await app.post(`/questions/${id}/answer`, { answer })).status;
  expect(await status(early, { remember: true, input: { host: "b.com" } })).toBe(422);
  needsApproval.mockReturnValue({ remember: true, assignee: { user: "ann" } });
  expect(await status((await request({})).pending[0], { remember: true })).toBe(422);
  expect((await app.get("/grants")).body.grants).toHaveLength(1);
});
