import { expect, test, vi } from "vitest";
import { call, calls, lastResults, spyTool } from "../support/chats";
import { serve } from "./support";

test.each([
  ["its text", (error) => `Sorry (${error.code})`, "Sorry (E1)"],
  ["a plain sentence if it throws", () => JSON.parse("{"), "Something went wrong."],
])(
  "with formatError a browser gets %s, while the model and onError get the error",
  async (_, formatError, shown) => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const failure = Object.assign(new Error("SELECT failed at db.internal"), { code: "E1" });
    const tools = { look: spyTool({ execute: () => Promise.reject(failure) }) };
    const onError = vi.fn();
    const app = serve([calls(call("look")), failure], { tools }, { formatError, onError });
    await app.start();
    const { body } = await app.get("/chat/c");
    expect([body.items[1].error, body.lastRun.error.message]).toEqual([shown, shown]);
    expect(await (await app.raw("GET", "/chat/c/events?once")).text()).not.toContain("db.internal");
    expect(lastResults(app.model)[0]).toContain("db.internal");
    expect(onError.mock.calls.map(([error]) => error)).toEqual([failure, failure]);
    logged.mockRestore();
  },
);
