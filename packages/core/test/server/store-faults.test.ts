import { memoryStore } from "askback";
import { expect, test, vi } from "vitest";
import { serve } from "./support";

const fail = () => Promise.reject(new Error("The disk is full."));

test.each([
  ["read", "GET", "/chat/c", undefined, { chatId: "c" }],
  ["write", "POST", "/chat/c/messages", { text: "Hi" }, { chatId: "c" }],
  ["chats", "GET", "/chats", undefined, {}],
  ["locate", "POST", "/questions/abc/answer", {}, {}],
])("onError hears once of a store whose %s fails in %s %s", async (method, verb, path, body, where) => {
  const onError = vi.fn();
  const app = serve([], {}, { store: { ...memoryStore(), [method]: fail }, onError });
  expect((await app.request(verb, path, { body })).status).toBe(503);
  expect(onError.mock.calls).toEqual([
    [expect.objectContaining({ code: "store_failed" }), { source: "store", userId: "ann", ...where }],
  ]);
});
