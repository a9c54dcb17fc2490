import {
  button,
  card,
  cards,
  expect,
  expectAccessible,
  expectEnd,
  open,
  press,
  send,
  start,
  test as base,
} from "./fixtures.js";
import { startPlayground } from "./server.js";

// An inbox lists the requests of every chat, so each test has a server to itself.
const test = base.extend({
  escalateAfterMs: [86_400_000, { option: true }],
  async baseURL({ escalateAfterMs }, provide) {
    const server = await startPlayground({ PLAYGROUND_ESCALATE_MS: String(escalateAfterMs) });
    await provide(server.url);
    await server.stop();
  },
});

const inbox = (page) => page.getByRole("region", { name: "As a manager" });

async function approveAs(page, manager) {
  await button(inbox(page), manager).click();
  await press(cards(inbox(page)), "Approve");
}

async function askForRefund(page) {
  await start(page, "Refund approval");
  await press(card(page, "Which item"), "Espresso machine");
  await expectEnd(page, "I have asked the managers");
  return card(page, "Approve a refund");
}

test("two managers approve a large refund while the customer chats on", async ({
  page,
  context,
  request,
}) => {
  const approval = await askForRefund(page);
  await expect(approval).toContainText("Waiting for managers");
  await expect(approval.getByRole("button")).toHaveText(["Withdraw"]);
  const chat = await request.get(`/api/agent/chat/${new URL(page.url()).searchParams.get("chat")}`);
  const [{ id }] = (await chat.json()).pending;
  expect((await request.post(`/api/agent/questions/${id}/answer`, { data: {} })).status()).toBe(403);

  await expect(cards(inbox(page))).toContainText(/Requested by Customer.*My order arrived broken/);
  await approveAs(page, "Support manager");
  await expect(cards(inbox(page))).toContainText("You approved; 1 more is needed");
  await expect(approval).toContainText("Support manager approved; 1 more is needed");
  await send(page, "Any news?");
  await expectEnd(page, "Your refund is still with the managers.");
  await expectAccessible(page);

  const other = await context.newPage();
  await open(other);
  await approveAs(other, "Finance manager");
  await expectEnd(page, "I have refunded $349 for the espresso machine.");
  await expect(card(page, "Approve a refund", "answered")).toContainText(
    "by Support manager and Finance manager",
  );
});

test("the customer withdraws one request, and a manager rejects the next", async ({ page }) => {
  const approval = await askForRefund(page);
  await expect(cards(inbox(page))).toBeVisible();
  await press(approval, "Withdraw");
  await expectEnd(page, "You withdrew the request, so I have refunded nothing.");
  await expect(cards(inbox(page), "cancelled")).toContainText("Withdrawn by Customer");

  await send(page, "I want the refund after all");
  await press(card(page, "Which item"), "Espresso machine");
  const request = cards(inbox(page)).filter({ hasText: "after all" });
  await press(request, "Add a reason");
  await request.getByRole("textbox").fill("It is out of warranty");
  await press(request, "Reject");
  await expectEnd(page, "The refund was not approved. The reason given: “It is out of warranty”.");
});

test.describe("once it has escalated", () => {
  test.use({ escalateAfterMs: 1 });

  test("leadership decides the refund", async ({ page }) => {
    const approval = await askForRefund(page);
    await expect(approval).toContainText("Passed on to leadership");
    await approveAs(page, "Director");
    await expect(approval).toContainText("Director approved; 1 more is needed");
    await button(inbox(page), "Support manager").click();
    await expect(inbox(page)).toContainText("Nothing is waiting for you.");
    await approveAs(page, "Finance manager");
    await expectEnd(page, "I have refunded $349");
  });
});
