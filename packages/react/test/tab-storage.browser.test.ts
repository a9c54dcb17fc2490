import { afterEach, expect, test, vi } from "vitest";
import { loadFromTab, saveInTab } from "../src/lib/tab-storage";

afterEach(() => vi.restoreAllMocks());

test("a value comes back until it is removed", () => {
  saveInTab("note", { text: "a" });
  expect(loadFromTab("note")).toEqual({ text: "a" });
  saveInTab("note", undefined);
  expect(loadFromTab("note")).toBeUndefined();
});

test("storage that is full or damaged is no error", () => {
  sessionStorage.setItem("askback:damaged", "{");
  expect(loadFromTab("damaged")).toBeUndefined();
  vi.spyOn(Storage.prototype, "setItem").mockImplementation(() => {
    throw new DOMException("Full", "QuotaExceededError");
  });
  expect(() => saveInTab("note", "a")).not.toThrow();
});
