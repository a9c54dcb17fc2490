import { screen } from "@testing-library/react";
import { createChat, tool } from "askback";
import { useAgent } from "askback/react";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { field, Panel, press, said, say, status } from "./support/live-panel";
import { scriptedAgent, serve, show, showHook } from "./support/panel";

const part = (name) => document.querySelector(`[data-askback=${name}]`);

/** A panel in which the agent has asked the managers about a refund. */
async function requestRefund(rule, replies) {
  const execute = vi.fn();
  const needsApproval = () => ({ assignee: { group: "managers" }, ...rule });
  const refund = tool({ description: "", input: z.object({}), needsApproval, execute });
  const steps = [{ toolCalls: [{ name: "refund" }] }, ...replies.map((text) => ({ text }))];
  show(<Panel wire={serve(scriptedAgent(steps, { tools: { refund } }))} style={{ height: 500 }} />);
  await say("Refund me");
  await screen.findByRole("button", { name: "Withdraw" });
  return execute;
}

test("a message is said to wait behind someone else's approval, and withdrawing lets it through", async () => {
  const execute = await requestRefund({}, ["Nothing was refunded.", "Enjoy it."]);
  expect(field()).toHaveAccessibleDescription(/a message will wait too/);
  await say("Never mind, I will keep it");
  await screen.findByText("Queued");
  await press("Withdraw request");
  await screen.findByText("Enjoy it.");
  expect(part("outcome")).toHaveTextContent("Withdrawn");
  expect([part("panel-held"), execute.mock.calls]).toEqual([null, []]);
  expect(field()).toHaveFocus();
});

test.each([
  ["someone else's", {}],
  ["one's own", { assignee: undefined }],
])("with %s approval in the background, the chat is free and is followed past the card", async (_, rule) => {
  await requestRefund({ ...rule, background: true }, [
    "I have asked.",
    `${"A line.\n\n".repeat(40)}The end.`,
  ]);
  await expect.poll(() => part("panel").dataset.status).toBe("idle");
  expect([status(), part("panel-held"), field().placeholder]).toEqual([undefined, null, "Write a message"]);

  await say("Tell me more");
  await expect.poll(() => said("assistant").join()).toContain("The end.");
  const box = part("panel-scroll");
  await expect.poll(() => box.scrollHeight - box.clientHeight - box.scrollTop).toBeLessThan(8);
  expect(part("question").dataset.status).toBe("pending");
  // Only a question that the reader can answer is worth pointing to.
  await expect.poll(() => !!screen.queryByText("A question waits above")).toBe("assignee" in rule);
});

test("a chat that was made by hand without withdraw is not given one", () => {
  const chat = createChat({});
  onTestFinished(() => chat.close());
  const hook = showHook(useAgent, { chat });
  expect(hook.now().withdraw).toBeTypeOf("function");
  hook.rerender({ chat: { ...chat, withdraw: undefined } });
  expect(hook.now().withdraw).toBeUndefined();
});
