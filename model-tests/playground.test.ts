import { chromium, expect as baseExpect } from "@playwright/test";
import { inject, onTestFinished, test } from "vitest";
import { startPlayground } from "../playground/tests/server.js";
import { launchOptions } from "../scripts/chromium.js";
import { modelName } from "./support/model";

const callsAreForced = inject("callsAreForced");
const expect = baseExpect.configure({ timeout: 300_000 });

test(`the playground, ${callsAreForced ? "ask_user forced with tool_choice" : "unforced"}: a question outlives SIGKILL, and the reply uses the answer`, async () => {
  const { OPENAI_API_KEY = "", OPENAI_BASE_URL = "" } = process.env;
  const FORCE_FIRST_CALL = callsAreForced ? "ask_user" : "";
  const server = await startPlayground({ OPENAI_API_KEY, OPENAI_BASE_URL, FORCE_FIRST_CALL });
  onTestFinished(server.stop);
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());

  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, reducedMotion: "reduce" });
  const screenshot = (name: string) => page.screenshot({ path: `model-tests/test-results/${name}.png` });
  const panel = page.locator('[data-askback="panel"]');
  const composer = page.locator('[data-askback="panel-footer"]').getByRole("textbox");
  const card = panel.locator('[data-askback="question"][data-status="pending"]');

  await page.goto(server.url);
  await expect(page.getByText(modelName)).toBeVisible();
  await expect(panel).toHaveAttribute("data-status", "idle");
  await composer.fill("Ask me which city I live in. Then welcome me to that city.");
  await composer.press("Enter");
  await expect(card).toBeVisible();
  // The model's own choices could hold it by chance.
  await expect(card).not.toContainText("Lisbon");
  await screenshot("asked");

  await server.kill();
  await expect(panel).toContainText("Connection lost");
  await server.startAgain();
  await expect(panel).not.toContainText("Connection lost");

  // No prompt holds this city, so the reply can only have it from the answer.
  await card.getByRole("textbox").fill("Lisbon");
  await card.getByRole("textbox").press("Enter");
  await expect(panel.locator('[data-askback="question"][data-status="answered"]')).toBeVisible();
  await expect(panel).not.toHaveAttribute("data-status", "running");
  await screenshot("answered");
  expect(await panel.getAttribute("data-status")).toBe("idle");

  const reply = await panel.locator('[data-askback="message"][data-role="assistant"]').last().innerText();
  console.log(`  reply: ${JSON.stringify(reply)}`);
  expect(reply).toContain("Lisbon");
});
