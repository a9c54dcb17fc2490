import { screen } from "@testing-library/react";
import { memoryStore } from "askback";
import { QuestionInbox, useInbox } from "askback/react";
import { expect, onTestFinished, test, vi } from "vitest";
import { page } from "vitest/browser";
import { createAgentServer } from "#core/server/server";
import { scriptedAgent, show } from "./support/panel";

const DAY_MS = 86_400_000;

/** A customer's request, in the inbox of the support manager. */
async function request(policy) {
  const server = createAgentServer({
    basePath: "/api",
    agents: [scriptedAgent([])],
    store: memoryStore(),
    authorize: ({ headers }) => ({ id: headers.get("user"), groups: ["managers"] }),
  });
  onTestFinished(() => server.close());
  const fetch = (url, init) => server.fetch(new Request(url, init));
  const chat = server.chat({ userId: "customer", chatId: "a" });
  const asked = new Promise((resolve) => chat.on("question", resolve));
  const refund = { kind: "approval", text: "Refund?", tool: "refund", input: {} };
  chat.ask({ ...refund, assignee: { group: "managers" }, ...policy }).catch(() => {});
  const { id } = await asked;
  const options = { api: "/api", fetch, headers: { user: "support" }, pollMs: 50 };
  const Inbox = () => <QuestionInbox inbox={useInbox(options)} />;
  show(<Inbox />);
  await screen.findByText("Requested by customer");
  const approveAs = (user) =>
    server.fetch(
      new Request(`/api/questions/${id}/answer`, {
        method: "POST",
        headers: { user, "content-type": "application/json" },
        body: "{}",
      }),
    );
  return { server, chat, id, approveAs };
}

test("a vote no longer counts as waiting, and the receipt names both approvers", async () => {
  const { approveAs } = await request({ approvals: 2 });
  await page.getByRole("button", { name: "Approve" }).click();
  await screen.findByRole("button", { name: "Reject instead" });
  expect(screen.queryByText("1 waiting")).toBeNull();
  await approveAs("finance");
  await screen.findByText("by support and finance");
});

test("a vote from another tab is known as one's own, and can become a rejection", async () => {
  const { approveAs } = await request({ approvals: 2 });
  await approveAs("support");
  await page.getByRole("button", { name: "Reject instead" }).click();
  await expect
    .poll(() => document.querySelector("[data-askback=outcome]")?.textContent)
    .toBe("Rejected by support");
});

test("the first assignee is told where a question went, and not that it was cancelled", async () => {
  const { server } = await request({ escalate: { afterMs: DAY_MS, to: { group: "directors" } } });
  vi.setSystemTime(Date.now() + DAY_MS);
  onTestFinished(() => void vi.useRealTimers());
  await server.tick();
  await expect
    .poll(() => document.querySelector("[data-waiting]")?.textContent)
    .toBe("Passed on to directors, as it was not decided in time");
  expect(screen.getAllByRole("button").map((button) => button.textContent)).toEqual(["Clear receipts"]);
});

test("so is one who misses the vote that released an escalation", async () => {
  const { approveAs } = await request({ approvals: 2, escalate: { afterMs: 1, to: { user: "director" } } });
  await approveAs("finance");
  await screen.findByText("Passed on to director, as it was not decided in time");
});

test("a withdrawn request becomes a receipt that says so", async () => {
  const { chat, id } = await request({});
  await chat.withdraw(id);
  await expect
    .poll(() => document.querySelector("[data-askback=outcome]")?.textContent)
    .toBe("Withdrawn by customer");
});
