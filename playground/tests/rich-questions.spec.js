import {
  button,
  card,
  cards,
  composer,
  expect,
  expectAccessible,
  expectEnd,
  panel,
  press,
  start,
  test,
} from "./fixtures.js";

test("invoices: a tool is drawn as a table, and one reminder of a list is left out", async ({ page }) => {
  await start(page, "Overdue invoices");
  await expect(panel(page).getByRole("table").getByRole("row")).toHaveCount(5);
  const list = card(page, "Send this reminder?");
  await expect(button(list, "Approve 4")).toBeEnabled();
  await expectAccessible(page);
  await list.getByRole("checkbox", { name: "Harbor Books" }).press("Space");
  await press(list, "Approve 3");
  await expectEnd(page, "You approved 3 of 4 reminders.");
});

test("delete a customer: a long list is filtered, and the approval is marked as dangerous", async ({
  page,
}) => {
  await start(page, "Delete a customer");
  await card(page, "Which customer?").locator("input").fill("maple d");
  await press(cards(page), "Maple Dental");
  const approval = card(page, "Delete Maple Dental and all their data?");
  await expect(approval).toContainText("High risk");
  await press(approval, "Reject");
  await expectEnd(page, "That was not approved, so Maple Dental stays.");
});

test("payments: previews, a secret that the chat never holds, and a diff", async ({ page, request }) => {
  await start(page, "Connect payments");
  await card(page, "Which kind of checkout").getByRole("button", { name: "Embedded" }).hover();
  await expect(cards(page)).toContainText("onPaid");
  await press(cards(page), "Embedded");

  await cards(page).locator("[type=password]").fill("sk-made-up-1234");
  await expect(composer(page)).toHaveAccessibleDescription(/asks for a secret/);
  await press(cards(page), "Submit");
  await expect(panel(page)).toContainText("which has 15 characters");
  await expect(card(page, "Save this change?")).toContainText('checkout: "embedded"');
  await press(cards(page), "Save");
  await expectEnd(page, "You approved the embedded checkout.");
  const state = await request.get(`/api/agent/chat/${new URL(page.url()).searchParams.get("chat")}`);
  expect(await state.text()).not.toContain("sk-made-up");
});

test("links: Always allow passes one site and no other, until it is revoked", async ({ page, request }) => {
  const grants = async () => (await (await request.get("/api/agent/grants")).json()).grants;
  await start(page, "Check links");
  await press(card(page, "Open a page on example.com?"), "Always allow");
  await press(card(page, "Open a page on example.org?"), "Reject");
  await expectEnd(page, "I was allowed to open 3 of 4 pages.");
  expect(await grants()).toHaveLength(1);
  await button(panel(page), "Revoke").click();
  await expect(panel(page)).toContainText("Revoked.");
  expect(await grants()).toEqual([]);
});
