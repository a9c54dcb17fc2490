import { once } from "node:events";
import { request as httpRequest } from "node:http";
import compression from "compression";
import express from "express";
import {
  card,
  cards,
  expect,
  expectEnd,
  INSECURE_HOST,
  open,
  panel,
  press,
  send,
  start,
  test,
} from "./fixtures.js";

const isStream = (request) => /\/events\?after=\d+$/.test(request.url());

test("a failed answer keeps its draft and can be tried again", async ({ page }) => {
  await start(page, "Web project");
  await page.route("**/answer", (route) => route.abort(), { times: 1 });
  const question = card(page, "Which framework");
  await question.getByRole("textbox").fill("Remix");
  await press(question, "Submit");
  await expect(question).toContainText("That was not sent.");
  await expect(question.getByRole("textbox")).toHaveValue("Remix");
  await press(question, "Try again");
  await expect(cards(page, "answered")).toContainText("Answered: Remix");
});

test("it works over plain HTTP, with no randomUUID and no Web Locks", async ({ page, baseURL }) => {
  await start(page, "Web project", baseURL.replace("127.0.0.1", INSECURE_HOST));
  expect(await page.evaluate(() => [typeof crypto.randomUUID, typeof navigator.locks])).toEqual([
    "undefined",
    "undefined",
  ]);
  await press(card(page, "Which framework"), "Vite");
  await expect(card(page, "Which database")).toBeVisible();
  await send(page, "DuckDB");
  await expectEnd(page, "Your project uses Vite with DuckDB");
});

test("a server-rendered page with four useAgent opens one connection and starts one run", async ({
  page,
}) => {
  const streams = [];
  page.on("request", (request) => isStream(request) && streams.push(request.url()));
  const response = await page.goto("/");
  expect(await response.text()).toContain('data-askback="panel"');
  await expect(panel(page)).toHaveAttribute("data-status", "idle");
  await send(page, "Plan a picnic");
  await press(cards(page), "A thorough job");
  await expectEnd(page, "You asked for A thorough job");
  await expect(page.locator('[data-askback="message"]')).toHaveCount(3);
  expect(streams).toHaveLength(1);
});

test("with seven tabs over HTTP/1.1, an answer still goes through", async ({ page, context }) => {
  // Headless Chromium calls every tab visible, so the test says which are hidden. The limit of six is real.
  const setHidden = (tab, hidden) =>
    tab.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      Object.defineProperty(document, "visibilityState", {
        value: value ? "hidden" : "visible",
        configurable: true,
      });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);

  await start(page, "Web project");
  await expect(card(page, "Which framework")).toBeVisible();
  let front = page;
  for (let count = 2; count <= 7; count++) {
    await setHidden(front, true);
    front = await context.newPage();
    await Promise.all([front.waitForResponse(isStream), front.goto(page.url())]);
  }
  await press(card(front, "Which framework"), "Astro");
  await expect(card(front, "Which database")).toBeVisible();
  await setHidden(page, false);
  await expect(cards(page, "answered")).toContainText("Answered: Astro");
});

for (const minutes of [10, -10]) {
  test(`the countdown is right when the browser's clock is off by ${minutes} minutes`, async ({ page }) => {
    await page.clock.install({ time: Date.now() + minutes * 60_000 });
    await start(page, "Web project");
    const timer = cards(page).getByRole("timer");
    await expect(timer).toContainText(/\b(4:\d\d|5:00)/);
    await page.reload();
    await expect(timer).toContainText(/\b(4:\d\d|5:00)/);
  });
}

/** A gzip proxy whose open streams can be cut, or left open and silent. */
async function startProxy(target) {
  const streams = new Map();
  const server = express()
    .use((request, _response, next) => {
      // Offered the choice, it would pick Brotli.
      request.headers["accept-encoding"] = "gzip";
      next();
    })
    .use(compression({ threshold: 0 }), (request, response) => {
      const headers = { ...request.headers, "accept-encoding": "identity" };
      const upstream = httpRequest(target + request.url, { method: request.method, headers }, (reply) => {
        response.status(reply.statusCode).set(reply.headers);
        reply.on("error", () => {}).pipe(response);
        if (request.path.endsWith("/events")) streams.set(response, reply);
      });
      upstream.on("error", () => response.destroy());
      response.on("close", () => upstream.destroy());
      request.pipe(upstream);
    })
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut: () => streams.forEach((_, response) => response.destroy()),
    silence: () => streams.forEach((reply) => reply.unpipe()),
    close: () => server.close().closeAllConnections(),
  };
}

test("behind gzip, events arrive, and a cut or silent stream resumes where it was", async ({
  page,
  baseURL,
}) => {
  const proxy = await startProxy(baseURL);
  try {
    await page.clock.install();
    const loaded = page.waitForResponse(/\/api\/agent\/chat\/\w+\?recent=\d+$/);
    await open(page, proxy.url);
    expect((await loaded).headers()["content-encoding"]).toBe("gzip");
    await send(page, "Set up a web project");
    // Nothing but the stream brings the question.
    await expect(card(page, "Which framework")).toBeVisible();

    const [resumed] = await Promise.all([page.waitForRequest(isStream), proxy.cut()]);
    expect(Number(new URL(resumed.url()).searchParams.get("after"))).toBeGreaterThan(0);
    await press(card(page, "Which framework"), "Vite");
    await expect(card(page, "Which database")).toBeVisible();

    proxy.silence();
    const chatId = new URL(page.url()).searchParams.get("chat");
    await page.request.post(`${baseURL}/api/agent/chat/${chatId}/messages`, { data: { text: "DuckDB" } });
    await expect(card(page, "Which database")).toBeVisible();
    await page.clock.fastForward("01:00");
    await expectEnd(page, "Your project uses Vite with DuckDB");
    await expect(panel(page).getByText("Vite it is.", { exact: true })).toHaveCount(1);
  } finally {
    proxy.close();
  }
});
