import { expect, test } from "vitest";
import { grant, key, step } from "../stores/writes";
import { serve } from "./support";

test("a user lists and revokes their own grants, and nobody else's", async () => {
  const app = serve([]);
  const grants = [
    grant("plain"),
    grant("scoped", { scope: "a.test", grantedAt: 2 }),
    grant("theirs", { userId: "bob" }),
  ];
  await app.store.write(key, step(1, { grants }));
  const plain = { id: "plain", agent: "desk/clerk", tool: "fetch", grantedAt: 1 };
  const scoped = { ...plain, id: "scoped", scope: "a.test", grantedAt: 2 };
  expect(await app.get("/grants")).toEqual({ status: 200, body: { grants: [scoped, plain] } });

  const revoke = async (id, options?) => (await app.raw("DELETE", `/grants/${id}`, options)).status;
  expect(await revoke("scoped", { user: null })).toBe(401);
  expect(await revoke("scoped", { headers: { "sec-fetch-site": "cross-site" } })).toBe(403);
  expect([await revoke("theirs"), await revoke("scoped"), await revoke("scoped")]).toEqual([404, 204, 404]);
  expect((await app.get("/grants")).body.grants).toEqual([plain]);
  expect((await app.get("/grants", "bob")).body.grants).toMatchObject([{ id: "theirs" }]);
});
