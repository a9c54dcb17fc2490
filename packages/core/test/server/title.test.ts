import { expect, test } from "vitest";
import { say } from "../support/chats";
import { serve } from "./support";

test("only its owner renames a chat, and the title outlasts later messages", async () => {
  const app = serve(() => say("Done"));
  const titles = async (user?) => (await app.get("/chats", user)).body.chats.map(({ title }) => title);
  await app.start();
  expect(await app.post("/chat/c/title", { title: "Refunds" })).toEqual({ status: 200, body: { ok: true } });
  expect(await titles()).toEqual(["Refunds"]);

  for (const body of [{}, { title: 1 }, { title: " " }]) {
    expect((await app.post("/chat/c/title", body)).status).toBe(400);
  }
  expect((await app.post("/chat/c/title", { title: "Mine" }, "eve")).status).toBe(404);
  await app.start();
  expect([await titles(), await titles("eve")]).toEqual([["Refunds"], []]);
});
