import { Webhook } from "standardwebhooks";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as z from "zod";
import { slackChannel } from "askback/slack";
import { webhookChannel } from "askback/webhook";
import { toSpec } from "#core/question/input";
import { buttonsOf, fakeSlack, shownIn, SIGNING_SECRET, slackRequest, TOKEN } from "../support/fake-slack";

const { signal } = new AbortController();
const pending = (input, more?) => ({
  ...toSpec(input),
  id: "q",
  agentPath: ["clerk"],
  askedAt: 0,
  status: "pending",
  ...more,
});
const opened = (question) => ({ id: "e", type: "opened", chatId: "c", userId: "owner", question });

const secretForm = pending({
  text: "Key?",
  schema: z.object({ key: z.string().meta({ format: "password" }) }),
});
const unknownKind = { ...pending("Vote?"), kind: "poll" };
const approval = (input, more?) =>
  pending({ kind: "approval", text: "Go?", tool: "t", input: {}, ...input }, more);

/** Stands in for the server, which has this one question and accepts whatever it is given. */
function contextWith(question) {
  const work = [];
  const accept = async () => ({ ok: true, question });
  return {
    question: async () => question,
    answer: vi.fn(accept),
    decline: vi.fn(accept),
    waitUntil: (promise) => work.push(promise),
    settled: () => Promise.all(work),
  };
}

describe("Slack", () => {
  const options = { token: TOKEN, signingSecret: SIGNING_SECRET, channel: "C1", user: () => "owner" };

  async function post(question) {
    const slack = await fakeSlack();
    onTestFinished(slack.close);
    const channel = slackChannel({ ...options, apiUrl: slack.apiUrl, link: () => "https://app.example" });
    await channel.deliver(opened(question), { signal });
    const [message] = slack.messages;
    const context = contextWith(question);
    async function receive(payload) {
      await channel.receive(slackRequest(payload), context);
      await context.settled();
    }
    /** Clicks a button, or sends another action in its name. */
    function click(label, action?) {
      const payload = slack.click(message, label, "U1");
      if (action) payload.actions[0].action_id = action;
      return receive(payload);
    }
    return { slack, message, context, receive, click, labels: buttonsOf(message).map(shownIn) };
  }

  it("shows a header, titles, a recommendation and a preview, and preselects nothing", async () => {
    const choices = ["A", { label: "B", recommended: true, preview: "<b>\n3. C" }];
    const input = { text: "Which?", header: "Plan", choices };
    const { slack, message, click } = await post(pending(input, { agentTitles: ["The clerk"] }));
    expect(shownIn(message.blocks)).toContain(
      "Plan · Asked by The clerkWhich?\n\nRecommended: B1. A\n2. B\n> <b>\n> 3. C",
    );
    await click("Other…");
    expect(shownIn(slack.views)).toContain("2. B (recommended)");
    expect(JSON.stringify(slack.views)).not.toContain("initial_option");
  });

  it("shows a diff, a dangerous label and Always allow", async () => {
    const look = { tone: "danger", approveLabel: "Delete", diff: { before: "a\n", after: "b\n" } };
    const { message, labels, click, context } = await post(approval(look, { remember: true }));
    expect(shownIn(message.blocks)).toContain("\n-a\n+b");
    expect(labels.slice(0, 3)).toEqual(["Delete", "Always allow", "Reject"]);
    expect(buttonsOf(message)[0].style).toBe("danger");
    await click("Always allow");
    expect(context.answer).toHaveBeenCalledExactlyOnceWith("q", { remember: true }, { id: "owner" });
  });

  it("takes no yes to a diff that it could not show whole", async () => {
    const diff = { before: "", after: "line\n".repeat(3000) };
    const { labels, click, context } = await post(approval({ diff }, { remember: true }));
    expect(labels).toEqual(["Reject", "Reject with feedback", "Open in the app"]);
    for (const action of ["yes", "always"]) await click("Reject", action);
    expect(context.answer).not.toHaveBeenCalled();
  });

  it.each([secretForm, unknownKind])("only links to the app: $kind", async (question) => {
    const { slack, labels, click, receive, context } = await post(question);
    expect(labels).toEqual(["Open in the app"]);
    for (const action of ["yes", "dialog", "feedback"]) await click("Open in the app", action);
    const values = { "field:0": { value: { value: "hunter2" } }, text: { value: { value: "hunter2" } } };
    for (const callback_id of ["answer", "feedback"]) {
      const view = { callback_id, private_metadata: "q", state: { values } };
      await receive({ type: "view_submission", user: { id: "U1" }, view });
    }
    expect([slack.views, context.answer.mock.calls, context.decline.mock.calls]).toEqual([[], [], []]);
    expect(slack.ephemerals[0].text).toContain("only in the app");
  });

  it.each([
    ["channel_not_found", false],
    ["is_archived", false],
    ["token_revoked", false],
    ["internal_error", undefined],
    ["a_new_error", undefined],
  ])("marks %s as retryable: %s", async (error, retryable) => {
    const channel = slackChannel({ ...options, fetch: async () => Response.json({ ok: false, error }) });
    const failure = await channel.deliver(opened(pending("?")), { signal }).catch((thrown) => thrown);
    expect([failure.code, failure.retryable]).toEqual([error, retryable]);
  });
});

describe("a webhook", () => {
  const secret = `whsec_${btoa("a".repeat(32))}`;
  const channelWith = (fetch) => webhookChannel({ url: "http://127.0.0.1/hook", secret, fetch });

  async function send(context, type, data) {
    const body = JSON.stringify({ type, data: { questionId: "q", user: "owner", ...data } });
    const now = new Date();
    const headers = {
      "webhook-id": "m",
      "webhook-timestamp": String(Math.floor(now / 1000)),
      "webhook-signature": new Webhook(secret).sign("m", now, body),
    };
    const request = new Request("http://127.0.0.1/", { method: "POST", headers, body });
    return (await channelWith(vi.fn()).receive(request, context)).status;
  }

  it("posts the app's meta, and the diff as text", async () => {
    const fetch = vi.fn(async () => new Response());
    const question = approval({
      meta: { ticket: 7 },
      approveLabel: "Save",
      diff: { before: "a\n", after: "b\n" },
    });
    await channelWith(fetch).deliver(opened(question), { signal });
    expect(JSON.parse(fetch.mock.calls[0][1].body).data).toMatchObject({
      question: { meta: { ticket: 7 } },
      text: expect.stringContaining("\n-a\n+b"),
      choices: ["Save", "Reject"],
    });
  });

  it.each([secretForm, unknownKind])("takes no answer and no words for: $kind", async (question) => {
    const context = contextWith(question);
    expect(await send(context, "question.answer", { answer: { key: "hunter2" } })).toBe(422);
    expect(await send(context, "question.reply", { text: "yes" })).toBe(422);
    expect(context.answer).not.toHaveBeenCalled();
    expect(await send(context, "question.decline", { feedback: "hunter2" })).toBe(200);
    expect(context.decline).toHaveBeenCalledExactlyOnceWith("q", undefined, { id: "owner" });
  });

  it.each([
    ...[400, 405, 410, 413, 422].map((status) => [status, false]),
    ...[307, 401, 404, 408, 429, 500, 503].map((status) => [status, undefined]),
  ])("marks a %i as retryable: %s", async (status, retryable) => {
    const channel = channelWith(async () => new Response(null, { status }));
    const failure = await channel.deliver(opened(pending("?")), { signal }).catch((thrown) => thrown);
    expect([failure.message, failure.retryable]).toEqual([`Its receiver answered ${status}.`, retryable]);
  });
});
