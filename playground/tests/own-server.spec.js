import { LLMock } from "@copilotkit/aimock";
import { card, cards, expect, expectEnd, open, panel, press, send, start, test } from "./fixtures.js";
import { startPlayground } from "./server.js";

test("a question outlives a server that is killed", async ({ page }) => {
  const server = await startPlayground();
  try {
    await start(page, "Web project", server.url);
    await press(card(page, "Which framework"), "Vite");
    await expect(card(page, "Which database")).toBeVisible();
    await server.kill();
    await expect(panel(page)).toContainText("Connection lost");
    await server.startAgain();
    await press(card(page, "Which database"), "Postgres");
    await expect(cards(page, "answered")).toHaveCount(2);
    await expectEnd(page, "Your project uses Vite with Postgres");
  } finally {
    await server.stop();
  }
});

test("the server exits on Ctrl+C while a tab is open", async ({ page }) => {
  const server = await startPlayground();
  try {
    await open(page, server.url);
    await server.kill("SIGINT");
    await expect(panel(page)).toContainText("Connection lost");
  } finally {
    await server.stop();
  }
});

test("with OPENAI_BASE_URL and no key, it uses that server and names its model", async ({ page }) => {
  const provider = new LLMock({ host: "127.0.0.1", port: 0 });
  provider.on(
    { predicate: ({ messages }) => messages.at(-1).content === "User answered: Tea" },
    { content: "Tea is on its way." },
  );
  provider.onMessage("A drink, please", {
    toolCalls: [
      { name: "ask_user", arguments: JSON.stringify({ question: "Which one?", choices: ["Tea", "Coffee"] }) },
    ],
  });
  await provider.start();
  const server = await startPlayground({
    OPENAI_BASE_URL: `${provider.url}/v1`,
    OPENAI_MODEL: "local-model",
  });
  try {
    await open(page, server.url);
    await expect(page.getByText("Real model local-model")).toBeVisible();
    await expect(page.getByText("Scripted model")).toBeHidden();
    await send(page, "A drink, please");
    await press(card(page, "Which one?"), "Tea");
    await expectEnd(page, "Tea is on its way.");
    expect(provider.getRequests().map(({ body }) => body.model)).toEqual(["local-model", "local-model"]);
  } finally {
    await server.stop();
    await provider.stop();
  }
});
