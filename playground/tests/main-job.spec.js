import {
  button,
  card,
  cards,
  composer,
  currentState,
  expect,
  expectEnd,
  open,
  panel,
  press,
  send,
  start,
  test,
} from "./fixtures.js";

test("a typed task streams, asks, outlives a reload, and goes on with the answer", async ({ page }) => {
  await open(page);
  await expect(page.getByText("Scripted model")).toBeVisible();
  await send(page, "Write a *toast* for <b>Friday</b>");
  await expect(card(page, "What would help you most?")).toBeVisible();
  await expect(currentState(page)).toHaveAttribute("data-state", "pending");

  await page.reload();
  await expect(panel(page)).toContainText("You wrote “Write a *toast* for <b>Friday</b>”");
  const partials = await page.evaluateHandle(() => {
    const seen = new Set();
    new MutationObserver(() => {
      const reply = document.querySelector('[data-askback="message"][data-state="streaming"]');
      if (reply) seen.add(reply.textContent);
    }).observe(document.body, { childList: true, characterData: true, subtree: true });
    return seen;
  });
  await press(cards(page), "A thorough job");
  await expectEnd(page, "You asked for A thorough job");
  expect(await partials.evaluate((seen) => seen.size)).toBeGreaterThan(0);
  await expect(currentState(page)).toHaveAttribute("data-state", "answered");

  await page.reload();
  const receipt = cards(page, "answered");
  await expect(receipt).toContainText("Answered: A thorough job");
  await expect(receipt.locator("button:enabled, input:enabled, textarea:enabled")).toHaveCount(0);
  await expect(cards(page)).toHaveCount(0);
});

test("a message typed instead answers in words, and Cancel closes the next question", async ({ page }) => {
  await start(page, "Web project");
  await expect(card(page, "Which framework")).toBeVisible();
  await send(page, "SvelteKit");
  await expect(card(page, "Which framework", "superseded")).toBeVisible();
  await expect(panel(page)).toContainText("SvelteKit it is.");
  await expect(card(page, "Which database")).toBeVisible();
  await button(panel(page), "Cancel").click();
  await expect(currentState(page)).toHaveAttribute("data-state", "cancelled");

  await send(page, "Name my cat");
  await expect(card(page, "What would help you most?")).toBeVisible();
});

test("an answer in one tab closes the card in another", async ({ page, context }) => {
  await start(page, "Web project");
  await expect(card(page, "Which framework")).toBeVisible();
  const other = await context.newPage();
  await open(other, page.url());
  await press(card(other, "Which framework"), "Astro");
  await expect(card(page, "Which framework", "answered")).toContainText("Answered: Astro");
  await press(card(page, "Which database"), "SQLite");
  await expectEnd(other, "Your project uses Astro with SQLite");
});

test("Escape closes the modal, and keeps the question and the draft", async ({ page }) => {
  await open(page);
  await button(page, "Modal").click();
  await send(page, "Set up a web project");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox").fill("Remix");
  await page.keyboard.press("Escape");
  await expect(dialog).toBeHidden();
  await expect(currentState(page)).toHaveAttribute("data-state", "pending");
  await composer(page).click();

  await button(page, "Open question").click();
  await expect(dialog.getByRole("textbox")).toHaveValue("Remix");
  await press(dialog, "Submit");
  await press(dialog, "Postgres");
  await expectEnd(page, "Your project uses Remix with Postgres");
  await expect(dialog).toBeHidden();
});

test("a batch is one row beside the modal, which opens it again", async ({ page }) => {
  await start(page, "Pizza order", "/?view=modal");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("2 questions for you");
  await button(dialog, "Close").click();
  await expect(panel(page)).toContainText(/Which size\?And 1 more · \d:\d\d/);
  await button(page, "Open question").click();
  await press(dialog, "Small");
  await expect(dialog).toContainText("Which toppings?");
});

test("a double click starts one chat", async ({ page }) => {
  let starts = 0;
  page.on("request", (request) => request.url().endsWith("/messages") && starts++);
  await open(page);
  await button(page.getByRole("navigation"), "Web project").dblclick();
  await expect(card(page, "Which framework")).toBeVisible();
  expect(starts).toBe(1);
});

test("the sidebar leads back to an earlier chat, renames it and deletes it", async ({ page, request }) => {
  const title = `Plan trip ${test.info().testId.slice(-6)}${test.info().repeatEachIndex}`;
  await open(page);
  await send(page, title);
  await expect(cards(page)).toBeVisible();
  const chatId = new URL(page.url()).searchParams.get("chat");

  await button(page, "New chat").click();
  await expect(page.getByText("An agent that stops and asks")).toBeVisible();
  await page.getByRole("link", { name: `Waiting ${title}` }).click();
  await expect(card(page, "What would help you most?")).toBeVisible();

  const row = page.getByRole("link", { name: title });
  await row.hover();
  await button(page, `Rename the chat: ${title}`).click();
  await page.getByLabel("Title").fill(`${title} to Rome`);
  await page.keyboard.press("Enter");
  await expect(row).toContainText("to Rome");

  // The second click of a double click lands on Keep.
  const cross = button(page, `Delete the chat: ${title} to Rome`);
  await cross.dblclick();
  await expect(row).toBeVisible();
  await cross.click();
  await button(page, "Delete for good").click();
  await expect(page.getByText("An agent that stops and asks")).toBeVisible();
  await expect(page.getByRole("link", { name: title })).toBeHidden();
  await expect(cards(page)).toHaveCount(0);
  expect((await (await request.get(`/api/agent/chat/${chatId}`)).json()).items).toEqual([]);
});

test("the voice switch reads a question out and takes the spoken answer", async ({ page }) => {
  // A test has no speaker or microphone, so these stand in for the browser's speech APIs.
  await page.addInitScript(() => {
    const replies = ["vite", "postgres"];
    window.spoken = [];
    speechSynthesis.speak = (utterance) => {
      window.spoken.push(utterance.text);
      utterance.onend();
    };
    window.SpeechRecognition = class {
      start() {
        this.onresult({ results: [[{ transcript: replies.shift() }]] });
      }
      abort() {}
    };
  });
  await start(page, "Web project");
  await page.getByRole("switch", { name: "Voice" }).check();
  await expectEnd(page, "Your project uses Vite with Postgres");
  expect(await page.evaluate(() => window.spoken)).toEqual([
    "Which framework do you want to use?\nNext.js, Vite, or Astro",
    "Which database should it use?\nPostgres, SQLite, or MongoDB",
  ]);
});
