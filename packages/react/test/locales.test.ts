import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { ar, de } from "../src/locales";

// Read from the folder, so that a new area of labels cannot be left out.
const areas = readdirSync(new URL("../src/labels", import.meta.url));
const modules = await Promise.all(
  areas.map((file) => import(`../src/labels/${file.replace(/\.ts$/, "")}.ts`)),
);
const english: Record<string, unknown> = Object.assign(
  {},
  ...modules.flatMap((area) => Object.values(area).filter((value) => typeof value === "object")),
);

const shapeOf = (labels: object) =>
  Object.fromEntries(Object.entries(labels).map(([name, label]) => [name, typeof label]));

describe("askback/locales", () => {
  it.each(Object.entries({ de, ar }))("%s has every label that English has, and no other", (_, labels) => {
    expect(Object.keys(english).length).toBeGreaterThan(90);
    expect(shapeOf(labels)).toEqual(shapeOf(english));
  });

  it("leaves no Arabic label in English", () => {
    const untranslated = Object.values(ar).filter(
      (label) => typeof label === "string" && !/\p{Script=Arabic}/u.test(label),
    );
    expect(untranslated).toEqual([]);
  });
});
