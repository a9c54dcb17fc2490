import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { launchOptions } from "../../scripts/chromium.js";

export { expect };

/** A name for 127.0.0.1 that the browser does not trust, as it does not trust a LAN address. */
export const INSECURE_HOST = "playground.test";

const launch = launchOptions();

export const test = base.extend({
  launchOptions: [
    { ...launch, args: [...launch.args, `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`] },
    { scope: "worker" },
  ],
  baseURL: process.env.PLAYGROUND_URL,
  viewport: { width: 1280, height: 900 },
  // Every test also fails on an uncaught error, such as a hydration mismatch, or on one that is logged.
  async context({ context }, provide) {
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().message));
    context.on("console", (message) => {
      const isFault = message.type() === "error" && !message.text().startsWith("Failed to load resource");
      if (isFault) errors.push(message.text());
    });
    await provide(context);
    expect(errors).toEqual([]);
  },
});

export const panel = (page) => page.locator('[data-askback="panel"]');
export const composer = (page) => page.locator('[data-askback="panel-footer"]').getByRole("textbox");
export const cards = (scope, status = "pending") =>
  scope.locator(`[data-askback="question"][data-status="${status}"]`);
export const card = (page, text, status) => cards(panel(page), status).filter({ hasText: text });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const currentState = (page) => page.locator('.machine [aria-current="true"]');

/** Opens the page, and waits until it has loaded its chat. */
export async function open(page, url = "/") {
  await page.goto(url);
  await expect(panel(page)).not.toHaveAttribute("data-status", "loading");
}

export async function start(page, scenario, url) {
  await open(page, url);
  await button(page.getByRole("navigation"), scenario).click();
}

export async function send(page, text) {
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

/** Aims before it clicks, as a person does: a card ignores a pointer that it slid under. */
export async function press(scope, name) {
  const target = scope.getByRole("button", { name: new RegExp(`^${name}`) });
  await expect(target).toBeEnabled();
  await target.hover({ position: { x: 8, y: 8 } });
  await target.hover();
  await target.click();
}

export async function expectEnd(page, text) {
  await expect(panel(page)).toContainText(text);
  await expect(panel(page)).toHaveAttribute("data-status", "idle");
}

export async function expectAccessible(page) {
  // Half-way through a fade, text has less contrast than it ends with.
  await page.emulateMedia({ reducedMotion: "reduce" });
  // The default mode opens a second page to merge the results of frames, and the playground has none.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}
