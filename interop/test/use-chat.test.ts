import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { askUserTool } from "askback/ai-sdk";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import * as z from "zod";
import { PROVIDERS, serve } from "./support/ai-sdk";
import { startBrowser } from "./support/browser";

const ask = (input) => ({ name: "ask_user", input });
const SIZE = ask({ question: "Which size?", choices: ["Small", "Large"] });
const PAY = { name: "pay", input: { amount: 5 } };
const calls = (...toolCalls) => ({ toolCalls });
const DONE = { text: "All done." };

let browser;
let route;

beforeAll(async () => {
  const root = resolve(import.meta.dirname, "../..");
  const folder = mkdtempSync(join(tmpdir(), "askback-use-chat-"));
  const outfile = join(folder, "page.js");
  await build({
    entryPoints: [resolve(import.meta.dirname, "pages/use-chat.tsx")],
    // The SDK's hooks would find the React in interop/, and a page can have only one.
    alias: { react: resolve(root, "node_modules/react") },
    external: ["askback/styles.css"],
    tsconfig: resolve(root, "tsconfig.json"),
    bundle: true,
    format: "esm",
    outfile,
  });
  browser = await startBrowser(outfile, async (request, response) => route(await json(request), response));
  rmSync(folder, { recursive: true });
});
afterAll(() => browser.close());

describe.each(PROVIDERS.filter(({ api }) => api === "anthropic"))("AI SDK $version", (sdk) => {
  const { ai, version } = sdk;

  /** Sends "Start" to a route with a scripted model, signed approvals and these options. */
  async function begin(script, { query = "", passesTools = true, pay = () => "Paid" } = {}) {
    const provider = await serve(script);
    const app = { paid: [], posts: [], refused: provider.refused };
    const tools = {
      ask_user: askUserTool(),
      pay: ai.tool({
        inputSchema: z.object({ amount: z.number() }),
        ...(version === 6 && { needsApproval: true }),
        execute: (input) => app.paid.push(input) && pay(),
      }),
    };
    route = async ({ messages }, response) => {
      await ai.validateUIMessages({ messages, tools });
      const prompt = await ai.convertToModelMessages(messages, passesTools ? { tools } : {});
      app.posts.push(prompt);
      const model = ai.wrapLanguageModel({ model: sdk.model(provider.url), middleware: [separateTurns] });
      ai.streamText({
        model,
        messages: prompt,
        tools,
        maxRetries: 0,
        onError() {},
        experimental_toolApprovalSecret: "a secret that only this test knows",
        ...(version === 7 && { toolApproval: { pay: "user-approval" } }),
      }).pipeUIMessageStreamToResponse(response);
    };

    const page = await browser.open(`/?version=${version}${query}`);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    onTestFinished(() => page.close());
    await page.waitForFunction(() => window.questions);
    await page.evaluate(() => window.questions.send("Start"));

    const idle = () => page.waitForFunction(() => ["ready", "error"].includes(window.chat.status));
    return Object.assign(app, {
      page,
      idle,
      async asked(count) {
        await page.waitForFunction((n) => window.questions.pending.length === n, count);
        await idle();
      },
      async press(name) {
        // A card ignores a pointer that it slid under, so this aims first.
        const button = page.getByRole("button", { name: new RegExp(`^${name}`) });
        await button.hover({ position: { x: 8, y: 8 } });
        await button.hover();
        await button.click();
      },
      async end(posts) {
        await page.getByText(DONE.text).waitFor();
        await idle();
        expect({ posts: app.posts.length, refused: provider.refused, errors }).toEqual({
          posts,
          refused: [],
          errors: [],
        });
      },
      /** The results in the last request to the model. */
      told: () => provider.requests.at(-1).turns.flatMap(({ role, text }) => (role === "tool" ? text : [])),
      receipts: () => page.locator('[data-askback="outcome"]').allInnerTexts(),
      statuses: () =>
        page
          .locator('[data-askback="question"]')
          .evaluateAll((all) => all.map((card) => card.dataset.status)),
      async reload() {
        await page.evaluate(() => sessionStorage.setItem("messages", JSON.stringify(window.chat.messages)));
        await page.reload();
        await page.waitForFunction(() => window.questions);
      },
    });
  }

  it("asks, approves and rejects, also after the app has restored its messages", async () => {
    const app = await begin([calls(SIZE), calls(PAY), calls(PAY), DONE]);
    await app.asked(1);
    await app.reload();
    await app.press("Large");
    await app.page.getByRole("button", { name: "Approve" }).waitFor();
    expect(await app.page.getByRole("button", { name: "Edit" }).count()).toBe(0);
    await app.press("Approve");
    await expect.poll(app.statuses).toEqual(["answered", "answered", "pending"]);
    await app.page.evaluate(() => window.questions.decline(window.questions.pending[0].id, "Once is enough"));
    await app.end(4);
    expect(app.told()).toEqual([
      "User answered: Large",
      "Paid",
      "User rejected the call. Feedback: Once is enough",
    ]);
    expect(app.paid).toEqual([{ amount: 5 }]);

    await app.reload();
    expect(await app.statuses()).toEqual(["answered", "answered", "declined"]);
    expect(await app.receipts()).toEqual([
      expect.stringContaining("Large"),
      "Approved",
      expect.stringMatching(/: Once is enough$/),
    ]);
  });

  it("shows a step's questions and approvals as one card in the Modal, and sends one request", async () => {
    const app = await begin([calls(SIZE, PAY), DONE], { query: "&modal" });
    await app.asked(2);
    await app.page.getByRole("dialog").waitFor();
    await app.press("Small");
    await app.press("Submit and approve 1");
    await app.end(2);
    expect(app.told().sort()).toEqual(["Paid", "User answered: Small"]);
    expect(await app.page.getByRole("dialog").count()).toBe(0);
  });

  it("takes one answer to a question, and none that is invalid", async () => {
    const app = await begin([calls(ask({ ...SIZE.input, allowFreeform: false }), PAY), DONE]);
    await app.asked(2);
    const results = await app.page.evaluate(async () => {
      const { answer, decline, pending } = window.questions;
      const [size, pay] = pending.map(({ id }) => id);
      const results = await Promise.all([
        answer("nothing", "Small"),
        answer(size, "Huge"),
        answer(size, "Small"),
        answer(size, "Large"),
        answer(pay, false),
        answer(pay, { input: { amount: 500 } }),
        answer(pay),
        answer(pay),
        decline(pay),
        answer(size, "Large"),
      ]);
      return results.map(({ reason = "ok" }) => reason).join(" ");
    });
    expect(results).toBe("unknown invalid ok closed invalid invalid ok closed closed closed");
    await app.end(2);
    expect(app.told().sort()).toEqual(["Paid", "User answered: Small"]);
    expect(app.paid).toEqual([{ amount: 5 }]);
  });

  it("closes what waits when a person types, and voids a yes that was not sent", async () => {
    const two = ask({ questions: [{ question: "Name?" }, { question: "Town?" }] });
    const app = await begin([calls(two, PAY, PAY, PAY), DONE]);
    await app.asked(5);
    await app.page.evaluate(async () => {
      const { answer, decline, send, pending } = window.questions;
      await Promise.all([
        answer(pending[0].id, "Ada"),
        answer(pending[2].id),
        decline(pending[3].id),
        send("yes"),
      ]);
    });
    await app.end(2);
    const typed = "User replied in the chat instead: yes";
    expect(app.told()).toEqual([
      `Name?\nUser answered: Ada\n\nTown?\n${typed}`,
      typed,
      "User rejected the call.",
      typed,
    ]);
    expect(app.posts[1].at(-1)).toMatchObject({ role: "user", content: [{ text: "yes" }] });
    expect(app.paid).toEqual([]);
    expect(await app.statuses()).toEqual(["answered", "superseded", "superseded", "declined", "superseded"]);
  });

  it("says that an approved call may have happened when a person types while it runs", async () => {
    const app = await begin([calls(PAY), DONE], { pay: () => new Promise(() => {}) });
    await app.asked(1);
    await app.press("Approve");
    await expect.poll(() => app.paid).toHaveLength(1);
    await app.page.evaluate(() => window.questions.send({ text: "Is it stuck?" }));
    await app.end(3);
    expect(app.told()).toEqual([expect.stringContaining("may have happened")]);
    expect(app.paid).toHaveLength(1);
  });

  it("refuses a secret, and gives up on a model that cannot form a question", async () => {
    const secret = ask({ question: "Your key?", fields: [{ name: "key", type: "password" }] });
    const app = await begin([calls(secret), calls(ask({})), calls(secret), DONE]);
    await app.page.waitForFunction(
      () => window.chat.messages.at(-1).parts.filter(({ state }) => state === "output-error").length === 3,
    );
    await app.idle();
    expect(app.told()).toEqual([
      expect.stringMatching(/Nothing was asked.*secret/),
      expect.stringContaining("question"),
    ]);
    expect(await app.statuses()).toEqual([]);
    await app.page.evaluate(() => window.questions.send("Never mind"));
    await app.end(4);
    expect(app.posts[3].at(-1).role).toBe("user");
  });

  it("tells the model the answer even if the route forgets to pass its tools", async () => {
    const app = await begin([calls(SIZE), DONE], { passesTools: false });
    await app.asked(1);
    await app.press("Small");
    await app.end(2);
    expect(app.told()).toEqual([expect.stringContaining("User answered: Small")]);
  });
});

/** Puts a word between a tool result and a person's message. Only Mistral, and so the strict provider, needs that. */
const separateTurns = {
  specificationVersion: "v3",
  transformParams: async ({ params }) => ({
    ...params,
    prompt: params.prompt.flatMap((message, index) =>
      message.role === "user" && params.prompt[index - 1]?.role === "tool"
        ? [{ role: "assistant", content: [{ type: "text", text: "Noted." }] }, message]
        : [message],
    ),
  }),
};
