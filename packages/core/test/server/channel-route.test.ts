import { expect, test } from "vitest";
import * as z from "zod";
import { calls, call, say, spyTool } from "../support/chats";
import { serve } from "./support";

const ownChannel = {
  name: "own",
  deliver: async () => {},
  async receive(request, context) {
    const { id, answer, user } = await request.json();
    return Response.json(await context.answer(id, answer, { id: user }));
  },
};

test.each([
  ["a plain field", z.string(), { ok: true }],
  [
    "a secret",
    z.string().meta({ format: "password" }),
    { reason: "invalid", question: { status: "pending" } },
  ],
])("an app's own channel answers a form with %s only where it may", async (_, key, expected) => {
  const form = { text: "Key?", schema: z.object({ key }) };
  const connect = spyTool({ execute: (_, { ask }) => ask(form).then(() => "ok") });
  const app = serve(
    [calls(call("connect")), say("Done")],
    { tools: { connect } },
    { channels: [ownChannel] },
  );
  const [{ id }] = await app.start();
  const answerAs = async (user) => (await app.post("/channels/own", { id, answer: { key: "k" }, user })).body;
  expect(await answerAs("eve")).toEqual({ ok: false, reason: "unknown" });
  expect(await answerAs("ann")).toMatchObject(expected);
});
