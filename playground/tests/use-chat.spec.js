import { button, cards, expect, expectAccessible, press, test } from "./fixtures.js";

test("the useChat page asks, survives a typed message, and orders after a yes", async ({ page }) => {
  // Before the page has hydrated, its form would only reload it.
  await page.goto("/use-chat", { waitUntil: "networkidle" });
  await expect(page.getByText("Scripted model")).toBeVisible();
  async function send(text) {
    await page.getByRole("textbox", { name: "Message", exact: true }).fill(text);
    await button(page, "Send").last().click();
  }

  await send("A pizza, please.");
  await expect(cards(page)).toContainText("Which topping");
  await send("Never mind.");
  await expect(cards(page, "superseded")).toContainText("Never mind.");
  await expect(page.getByText("Write again to start over.")).toBeVisible();

  await send("Again.");
  await press(page, "Funghi");
  await expect(cards(page)).toContainText("Order a pizza");
  await expectAccessible(page);
  await press(page, "Approve");
  await expect(page.getByText("Your pizza is on its way.")).toBeVisible();
  await expect(cards(page, "answered")).toHaveCount(2);
});
