import { connectChat } from "askback";
import { useChats } from "askback/react";
import { expect, test } from "vitest";
import { serve, showHook } from "./support/panel";

async function startChat({ fetch }, chatId) {
  const chat = connectChat({ api: "/api", chatId, fetch });
  await chat.run(`About ${chatId}`);
  await chat.close();
}

async function listed(ids, options) {
  const wire = serve();
  for (const id of ids) await startChat(wire, id);
  const props = { api: "/api", fetch: wire.fetch, pollMs: 1e6, ...options };
  const hook = showHook(useChats, props);
  await expect.poll(() => hook.now().loading).toBe(false);
  return {
    wire,
    hook,
    props,
    titles: () =>
      hook
        .now()
        .chats.map(({ title }) => title)
        .sort(),
  };
}

test("it lists a page at a time, renames and removes", async () => {
  const { hook, titles } = await listed(["a", "b/c", "d"], { pageSize: 2 });
  expect([titles().length, hook.now().hasMore]).toEqual([2, true]);
  await hook.now().loadMore();
  await hook.now().rename("b/c", "Trip");
  await hook.now().remove("a");
  await expect.poll(titles).toEqual(["About d", "Trip"]);
  expect(hook.now().hasMore).toBe(false);
});

test("a chat that starts elsewhere turns up by itself", async () => {
  const { wire, titles } = await listed([], { pollMs: 20 });
  await startChat(wire, "new");
  await expect.poll(titles).toEqual(["About new"]);
});

test("a failure keeps the list, rejects, and is in error until a load works", async () => {
  const { wire, hook, titles } = await listed(["a"]);
  wire.intercept = () => Promise.reject(new TypeError("Failed to fetch"));
  await expect(hook.now().remove("a")).rejects.toThrow("Failed to fetch");
  await expect.poll(() => hook.now().error?.message).toBe("Failed to fetch");
  expect(titles()).toEqual(["About a"]);
  wire.intercept = (_, pass) => pass();
  await hook.now().refresh();
  await expect.poll(() => hook.now().error).toBeUndefined();
});

test("another person never sees the list of the one before", async () => {
  const { hook, props, titles } = await listed(["a"]);
  hook.rerender({ ...props, headers: { user: "bob" } });
  expect(titles()).toEqual([]);
});
