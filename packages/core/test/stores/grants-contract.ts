import { describe, expect, test } from "vitest";
import { AWKWARD, grant, key, step } from "./writes";

/** The part of the contract on grants. `stores` gives two stores on one empty place. */
export function grantsContract(stores) {
  describe("grants", () => {
    test("are stored with their write, under the user who answered, and listed newest first", async () => {
      const [store, other] = stores();
      const grants = [
        grant("old", { userId: "boss" }),
        grant("new", { userId: "boss", scope: "a.test", grantedAt: 2 }),
      ];
      expect(await store.write(key, step(2, { grants }))).toBe(false);
      expect(await other.grants("boss")).toEqual([]);

      await store.write(key, step(1, { grants }));
      expect(await other.grants("boss")).toStrictEqual(grants.toReversed());
      expect(await other.grants("ann")).toEqual([]);
      for (const one of grants) expect(await other.findGrant(one)).toStrictEqual(one);
    });

    test("match only their own user, agent path, tool and scope", async () => {
      const [store, other] = stores();
      await store.write(key, step(1, { grants: [grant("g")] }));
      for (const difference of [
        { userId: "Ann" },
        { agentPath: ["desk"] },
        { agentPath: ["desk/clerk"] },
        { agentPath: ["desk", "clerk", "fetch"], tool: "" },
        { tool: "fetch2" },
        { scope: "" },
        { scope: "null" },
      ]) {
        expect(await other.findGrant(grant("g", difference))).toBeUndefined();
      }
    });

    test("keep any string apart from every other", async () => {
      const [store, other] = stores();
      const grants = AWKWARD.map((text) =>
        grant(text, { userId: text, agentPath: [text], tool: text, scope: text }),
      );
      await store.write(key, step(1, { grants }));
      for (const one of grants) {
        expect(await other.findGrant(one)).toEqual(one);
        expect(await other.grants(one.userId)).toEqual([one]);
        expect(await other.revokeGrant(one.userId, one.id)).toBe(true);
      }
    });

    test("the first for a key stays, within a write, after it, and in a race between chats", async () => {
      const [store, other] = stores();
      await store.write(key, step(1, { grants: [grant("first"), grant("second")] }));
      expect(await other.write(key, step(2, { grants: [grant("third")] }))).toBe(true);
      expect(await other.grants("ann")).toEqual([grant("first")]);

      const racing = [store, other, store, other].map((one, i) =>
        one.write({ ...key, chatId: `c${i}` }, step(1, { grants: [grant(`g${i}`, { userId: "bob" })] })),
      );
      expect(await Promise.all(racing)).toEqual([true, true, true, true]);
      expect(await other.grants("bob")).toHaveLength(1);
    });

    test("outlive their chat, and only their user revokes them", async () => {
      const [store, other] = stores();
      await store.write(key, step(1, { grants: [grant("g"), grant("kept", { tool: "mail" })] }));
      await store.write(key, step(2, { erase: true }));
      expect(await other.revokeGrant("eve", "g")).toBe(false);
      expect(await other.revokeGrant("ann", "g")).toBe(true);
      expect(await other.revokeGrant("ann", "g")).toBe(false);
      expect(await store.findGrant(grant("g"))).toBeUndefined();

      await store.write(key, step(3, { grants: [grant("again", { grantedAt: 2 })] }));
      expect((await other.grants("ann")).map(({ id }) => id)).toEqual(["again", "kept"]);
    });
  });
}
