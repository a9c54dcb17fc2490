import { card, cards, expect, expectEnd, panel, press, send, start, test } from "./fixtures.js";

test("blog app: clarify, plan, send back, approve, run", async ({ page }) => {
  await start(page, "Build a blog app");
  for (const choice of ["SQLite", "Astro", "GitHub", "Submit"]) await press(cards(panel(page)), choice);

  const first = card(page, "Create the SQLite tables");
  await first.getByRole("textbox").fill("Add an RSS feed");
  await press(first, "Request changes");
  await expect(cards(page, "declined")).toContainText("Changes requested");

  await page.reload();
  const second = card(page, "Add an RSS feed");
  await expect(second.getByText("New", { exact: true })).toHaveCount(1);
  await expect(panel(page)).not.toContainText("tasks done");
  await press(second, "Approve");
  await expectEnd(page, "Your blog would run on Astro and SQLite, with sign-in by GitHub. I made a task of");
  await expect(panel(page)).toContainText("5 of 5 tasks done");
});

test("research: the agent in the middle asks, and the summary follows the answer", async ({ page }) => {
  await start(page, "Research and summarise");
  await press(card(page, "Research › Clarifier asks"), "Noise");
  await expectEnd(page, "Summary, on noise. The outdoor unit hums");
});

test("plan, review, execute: a revision is reviewed again", async ({ page }) => {
  await start(page, "Plan, review, execute");
  await expect(card(page, "Back up the users table")).toBeVisible();
  await send(page, "Do it at night");
  const revision = card(page, "As you asked: Do it at night");
  await expect(revision).toBeVisible();
  await expect(panel(page)).not.toContainText("You approved");
  await press(revision, "Approve");
  await expectEnd(page, "You approved all 4 steps");
});

test("router: the person picks when it is unsure, and only then", async ({ page }) => {
  await start(page, "Router that asks");
  await press(card(page, "Who should handle this?"), "Billing");
  await expectEnd(page, "Billing here.");
  await send(page, "It was on 3 May");
  await expectEnd(page, "Billing again.");
  await send(page, "I forgot my password");
  await expectEnd(page, "Security here.");
});

test("evaluator: it asks for a verdict on each draft", async ({ page }) => {
  await start(page, "Evaluator that asks");
  await press(card(page, "We bake bread"), "Make it shorter");
  await press(card(page, "Baked at dawn."), "Use it");
  await expectEnd(page, "The best draft is: Baked at dawn.");
});
