import { expect, test } from "vitest";
import { say } from "../support/chats";
import { serve } from "./support";

/** Ten items. */
async function chatOfFiveExchanges() {
  const app = serve(() => say("Done"));
  for (let exchange = 0; exchange < 5; exchange++) await app.start();
  return { app, whole: (await app.get("/chat/c")).body };
}

test("recent gives the newest items, and the rest of the state whole", async () => {
  const { app, whole } = await chatOfFiveExchanges();
  expect(whole.items).toHaveLength(10);
  expect(whole).not.toHaveProperty("hasEarlier");
  const newest = { ...whole, items: whole.items.slice(-3), hasEarlier: true };
  expect(await app.get("/chat/c?recent=3")).toEqual({ status: 200, body: newest });
  for (const recent of [10, 11]) {
    expect((await app.get(`/chat/c?recent=${recent}`)).body).toEqual({ ...whole, hasEarlier: false });
  }
  expect((await app.get("/chat/new?recent=3")).body).toMatchObject({ items: [], hasEarlier: false });
});

test("before pages back to the first item", async () => {
  const { app, whole } = await chatOfFiveExchanges();
  const before = async (index) =>
    (await app.get(`/chat/c?recent=4&before=${encodeURIComponent(whole.items[index].id)}`)).body;
  expect(await before(6)).toEqual({ ...whole, items: whole.items.slice(2, 6), hasEarlier: true });
  expect(await before(4)).toEqual({ ...whole, items: whole.items.slice(0, 4), hasEarlier: false });
  expect(await before(2)).toEqual({ ...whole, items: whole.items.slice(0, 2), hasEarlier: false });
  expect(await before(0)).toEqual({ ...whole, items: [], hasEarlier: false });
});

test.each(["recent=0", "recent=-1", "recent=1.5", "recent=ten", "recent=", "before=x", "recent=1&before="])(
  "%s is refused, by name",
  async (query) => {
    const { status, body } = await serve([]).get(`/chat/c?${query}`);
    expect(status).toBe(400);
    expect(body.error.message).toMatch(query.includes("before") ? /^before/ : /^recent/);
  },
);

test("an item that is unknown, erased or another user's is not found", async () => {
  const { app, whole } = await chatOfFiveExchanges();
  const path = `/chat/c?recent=4&before=${encodeURIComponent(whole.items[6].id)}`;
  const notFound = {
    status: 404,
    body: { error: { code: "not_found", message: expect.stringMatching(/^before names no item/) } },
  };
  expect(await app.get("/chat/c?recent=4&before=nothing")).toEqual(notFound);
  expect(await app.get(path, "eve")).toEqual(notFound);
  await app.request("DELETE", "/chat/c");
  expect(await app.get(path)).toEqual(notFound);
});
