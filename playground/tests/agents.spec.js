import {
  button,
  card,
  cards,
  currentState,
  expect,
  expectEnd,
  panel,
  press,
  send,
  start,
  test,
} from "./fixtures.js";

test("timeout: nobody answers, and the agent is told so", async ({ page }) => {
  await start(page, "Timeout");
  await expect(cards(page).getByRole("timer")).toBeVisible();
  await expect(cards(page, "timed_out")).toContainText("Timed out", { timeout: 90_000 });
  await expectEnd(page, "No answer came in time");
  await expect(currentState(page)).toHaveAttribute("data-state", "timed_out");
});

test("pizza: a batch answered out of order, then an edited approval", async ({ page }) => {
  await start(page, "Pizza order");
  const batch = cards(panel(page));
  await expect(button(batch, "Next")).toBeEnabled();
  await press(batch, "Toppings");
  await batch.getByLabel("Olives").press("Space");
  await batch.getByLabel("Basil").press("Space");
  await press(batch, "Size");
  await press(batch, "Large");
  await press(batch, "Submit");

  const approval = card(page, "Place this order?");
  await press(approval, "Edit");
  await approval.getByLabel("Quantity").fill("3");
  await press(approval, "Approve");
  await expectEnd(page, "Ordered: 3 × Large with Olives, Basil.");
});

test("runaway import: Continue runs five more calls, and Stop ends it", async ({ page }) => {
  const calls = panel(page).locator('[data-askback="panel-tool"][data-status="done"]');
  await start(page, "Runaway import");
  await expect(cards(page)).toHaveAttribute("data-kind", "checkpoint");
  await expect(calls).toHaveCount(5);
  await press(cards(page), "Continue");
  await expect(calls).toHaveCount(10);
  await press(cards(page), "Stop");
  await expectEnd(page, "Stopped");
  await expect(currentState(page)).toHaveAttribute("data-state", "declined");

  await send(page, "That is enough");
  await expectEnd(page, "I have stopped after 10 pages");
});

test("sign-up: a form shows its errors, then takes what people type", async ({ page }) => {
  await start(page, "Sign-up form");
  const form = cards(page);
  await form.getByLabel("Name").fill("  Test User ");
  await form.getByLabel("Email").fill("not an address");
  await form.getByLabel("Seats").fill("３");
  await press(form, "Submit");
  await expect(form).toContainText("Enter an email address.");
  await form.getByLabel("Email").fill("user@example.com");
  await press(form, "Submit");
  await expect(cards(page, "answered")).toContainText("user@example.com");
  await expectEnd(page, "Thank you, Test User. You have 3 seats on the Basics track");
});

test("refund: a small one is the customer's to reject", async ({ page }) => {
  await start(page, "Refund approval");
  await press(card(page, "Which item"), "Milk frother");
  const approval = card(page, "Send this refund");
  await press(approval, "Add a reason");
  await approval.getByRole("textbox").fill("I would rather have a new one");
  await press(approval, "Reject");
  await expectEnd(page, "The refund was not approved. The reason given: “I would rather have a new one”.");
});

test("a script says when it cannot follow a typed reply, and asks again", async ({ page }) => {
  await start(page, "Timeout");
  await expect(cards(page)).toBeVisible();
  await send(page, "Not 18:30");
  await expect(panel(page)).toContainText("I am a script, and cannot follow “Not 18:30”.");
  await expect(cards(page)).toBeVisible();
  await send(page, "make it 21:00, please");
  await expectEnd(page, "Your table is down for 21:00.");
});

test("subscription: an agent of the OpenAI Agents SDK asks, and then waits for an approval", async ({
  page,
}) => {
  await start(page, "Subscription");
  await press(card(page, "For how long?"), "Three months");
  await press(card(page, "pause_subscription"), "Approve");
  await expectEnd(page, "Your subscription is paused for three months");
});
