import { memoryStore } from "askback";
import { useGrants } from "askback/react";
import { expect, onTestFinished, test } from "vitest";
import { createAgentServer } from "#core/server/server";
import { grant, key, step } from "../../core/test/stores/writes";
import { scriptedAgent, setHidden, showHook } from "./support/panel";

/** A real server, on which Ann has two grants. */
async function serveGrants() {
  const store = memoryStore();
  await store.write(key, step(1, { grants: [grant("a"), grant("b/c", { scope: "a.test", grantedAt: 2 })] }));
  const authorize = (request) => request.headers.get("user");
  const server = createAgentServer({ basePath: "/api", agents: [scriptedAgent([])], store, authorize });
  onTestFinished(() => server.close());
  const wire = { store, send: (url, init) => server.fetch(new Request(url, init)) };
  const as = (user) => ({ api: "/api", headers: { user }, fetch: (url, init) => wire.send(url, init) });
  const hook = showHook(useGrants, as(key.userId));
  const ids = () => hook.now().grants.map(({ id }) => id);
  await expect.poll(ids).toEqual(["b/c", "a"]);
  return { wire, as, hook, ids };
}

test("it lists grants and revokes them, also one that is gone already", async () => {
  const { wire, hook, ids } = await serveGrants();
  await hook.now().revoke("b/c");
  expect(await wire.store.grants(key.userId)).toMatchObject([{ id: "a" }]);
  await wire.store.revokeGrant(key.userId, "a");
  await hook.now().revoke("a");
  await expect.poll(ids).toEqual([]);
});

test.each([
  ["the network", () => Promise.reject(new TypeError("Failed to fetch"))],
  ["a sign-in page", () => new Response("<html>")],
])("a revocation that %s stops is an error, and the grant stays listed", async (_, send) => {
  const { wire, hook, ids } = await serveGrants();
  wire.send = send;
  await expect(hook.now().revoke("a")).rejects.toThrow();
  await expect.poll(() => hook.now().error).toBeInstanceOf(Error);
  expect(ids()).toContain("a");
});

test("it loads again when the tab is shown, and another user never sees these grants", async () => {
  const { wire, as, hook, ids } = await serveGrants();
  await wire.store.revokeGrant(key.userId, "a");
  setHidden(false);
  await expect.poll(ids).toEqual(["b/c"]);
  hook.rerender(as("someone else"));
  expect(ids()).toEqual([]);
});
