import { expect, it, onTestFinished, vi } from "vitest";
import { fakeProvider } from "../../packages/core/test/support/fake-provider";
import { dialled, loopbackOnly } from "./support/loopback";

it("sees the connections of fetch", async () => {
  const provider = await fakeProvider({ text: "Hi" });
  onTestFinished(provider.close);
  await provider
    .client()
    .chat.completions.create({ model: "m", stream: true, messages: [{ role: "user", content: "Go" }] });
  expect(dialled).toEqual(["127.0.0.1"]);
});

// These wrap a mock, so no socket is opened.
it.each([
  [[{ host: "elsewhere.invalid", port: 1 }]],
  [[[{ host: "elsewhere.invalid" }]]],
  [[1, "elsewhere.invalid"]],
])("refuses and notes connect(...%j)", (args) => {
  const connect = vi.fn();
  const hosts = [];
  expect(() => loopbackOnly(connect, hosts)(...args)).toThrow("Only 127.0.0.1");
  expect(connect).not.toHaveBeenCalled();
  expect(hosts).toEqual(["elsewhere.invalid"]);
});
