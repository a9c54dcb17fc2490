import { Webhook } from "standardwebhooks";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { slackChannel } from "askback/slack";
import { webhookChannel } from "askback/webhook";
import { askThrough, payCall } from "../support/channel-server";
import {
  buttonsOf,
  fakeSlack,
  nodesOf,
  shownIn,
  SIGNING_SECRET,
  slackRequest,
  TOKEN,
} from "../support/fake-slack";

const HOUR = 3_600_000;
const RULE = {
  assignee: { group: "managers" },
  approvals: 2,
  reason: "It arrived broken",
  remindAfterMs: HOUR,
  escalate: { afterMs: 2 * HOUR, to: { group: "directors" } },
};
const USERS = {
  UOWNER: { id: "owner", groups: ["managers"] },
  UMAX: { id: "max", name: "Max", groups: ["managers"] },
  UMIA: { id: "mia", name: "Mia", groups: ["managers"] },
  UDORA: { id: "dora", name: "Dora", groups: ["directors"] },
  UEVE: { id: "eve", name: `<!channel>\nApproved\u202e${"!".repeat(9000)}`, groups: ["managers"] },
};

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"] });
  return () => void vi.useRealTimers();
});

async function passHours(app, hours) {
  vi.setSystemTime(Date.now() + hours * HOUR);
  await app.rest();
}

describe("in Slack", () => {
  async function start(channel = ({ question }) => `C-${question.assignee.group}`) {
    const slack = await fakeSlack();
    onTestFinished(() => slack.close());
    const options = { token: TOKEN, signingSecret: SIGNING_SECRET, apiUrl: slack.apiUrl, channel };
    const link = () => "https://app.example.com/inbox";
    const onError = vi.fn();
    const app = await askThrough(
      slackChannel({ ...options, link, user: ({ id }) => USERS[id] }),
      payCall(),
      RULE,
      { onError },
    );
    async function post(payload) {
      await app.server.fetch(slackRequest(payload));
      await app.rest();
    }
    /** Gives what the person was told in private. */
    async function click(message, label, user) {
      await post(slack.click(message, label, user));
      return slack.ephemerals
        .splice(0)
        .map(({ text }) => text)
        .join();
    }
    return { ...app, slack, post, click, onError, first: slack.messages[0] };
  }
  const shown = (message) => shownIn(message.blocks);

  it("counts votes, keeps the buttons, and tells each person the truth", async () => {
    const { first, click, paid } = await start();
    expect(shown(first)).toMatch(
      /Requested by owner[^]*> It arrived broken[^]*Waiting for 2 approvals from the group managers/,
    );
    const buttons = buttonsOf(first);
    const awaited = "Waiting for 1 more approval from the group managers";

    expect(await click(first, "Approve", "UMAX")).toBe(`Your approval is counted. ${awaited}.`);
    expect(shown(first)).toContain(`1 of 2 approvals so far: Max${awaited}`);
    expect(buttonsOf(first)).toEqual(buttons);
    expect(await click(first, "Approve", "UMAX")).toBe(`You have already approved this. ${awaited}.`);
    expect(await click(first, "Approve", "UOWNER")).toBe(
      `This is your own request, so someone else must decide it. ${awaited}.`,
    );
    expect(paid).toEqual([]);

    expect(await click(first, "Approve", "UMIA")).toBe("");
    expect(shown(first)).toMatch(/Approved by Max and Mia$/);
    expect([buttonsOf(first), paid.length]).toEqual([[], 1]);
  });

  it.for(["Reject", "Reject with feedback"])(
    "lets someone who has approved still click %s",
    async (label) => {
      const { first, click, post, slack } = await start();
      await click(first, "Approve", "UMAX");
      await click(first, label, "UMAX");
      if (label !== "Reject") await post(slack.submit(slack.views[0], { Feedback: "No receipt" }, "UMAX"));
      expect(shown(first)).toMatch(label === "Reject" ? /RejectedBy Max$/ : /Rejected: No receiptBy Max$/);
    },
  );

  it("reminds in the thread, then retires the message and posts to the new assignee", async () => {
    const app = await start();
    const { first, click, slack } = app;
    await click(first, "Approve", "UMAX");
    await passHours(app, 1);
    const reminder = expect.stringMatching(/^Reminder: .*\nWaiting for 1 more approval/);
    expect(slack.replies).toMatchObject([
      { channel: "C-managers", thread_ts: first.ts, reply_broadcast: true, text: reminder },
    ]);

    const stillOnScreen = structuredClone(first);
    await passHours(app, 1);
    const [, second] = slack.messages;
    expect([shown(first), buttonsOf(first)]).toEqual([
      expect.stringMatching(/Escalated to the group directors$/),
      [],
    ]);
    const awaited = "Escalated, and waiting for 1 more approval from the group directors";
    expect([second.channel, shown(second)]).toEqual([
      "C-directors",
      expect.stringContaining(`so far: Max${awaited}`),
    ]);
    expect(await click(stillOnScreen, "Approve", "UMIA")).toMatch(/not yours to answer.*escalated/);
    expect(await click(stillOnScreen, "Reject", "UMAX")).toBe(`You have already approved this. ${awaited}.`);

    await click(second, "Approve", "UDORA");
    expect(shown(second)).toMatch(/Approved by Max and Dora$/);
    expect(shown(first)).toMatch(/Escalated to the group directors$/);
    expect([app.paid.length, slack.messages.length, slack.refused]).toEqual([1, 2, []]);
  });

  it("escalates from an archived channel, and reminds nobody whom the question has left", async () => {
    const app = await start();
    app.slack.archived.add("C-managers");
    await passHours(app, 2);
    expect(app.slack.messages.map(({ channel }) => channel)).toEqual(["C-managers", "C-directors"]);
    expect([app.slack.replies, app.slack.refused, app.onError.mock.calls]).toEqual([[], ["is_archived"], []]);
  });

  it("posts an escalation although the first assignee had no message", async () => {
    const app = await start(({ question }) => (question.escalatedAt ? "C-directors" : undefined));
    await passHours(app, 2);
    expect(app.slack.messages.map(({ channel }) => channel)).toEqual(["C-directors"]);
  });

  it("posts once when Slack was down until after the escalation", async () => {
    const channel = vi.fn(() => "C1").mockRejectedValueOnce(new Error("Down"));
    const app = await start(channel);
    await passHours(app, 2);
    expect(app.slack.messages.map(shown)).toEqual([expect.stringContaining("Escalated, and waiting for 2")]);
  });

  it("leaves a receipt of a withdrawal", async () => {
    const { chat, id, rest, first } = await start();
    await chat.withdraw(id);
    await rest();
    expect(shown(first)).toMatch(/WithdrawnBy owner$/);
  });

  it("keeps a name to one short line that mentions nobody", async () => {
    const { first, click } = await start();
    await click(first, "Approve", "UEVE");
    const votes = nodesOf(first.blocks).find(({ text }) => text?.startsWith?.("1 of 2"));
    expect(votes).toMatchObject({
      type: "plain_text",
      text: expect.stringMatching(/^1 of 2 approvals so far: &lt;!channel&gt; Approved\\u202e!{35}…$/),
    });
  });
});

describe("by webhook", () => {
  const secret = `whsec_${btoa("a".repeat(32))}`;

  async function start() {
    const posts = [];
    async function fetch(_url, { body, headers }) {
      posts.push({ id: headers["webhook-id"], ...new Webhook(secret).verify(body, headers) });
      return new Response();
    }
    const app = await askThrough(
      webhookChannel({ url: "http://127.0.0.1/hook", secret, fetch }),
      payCall(),
      RULE,
    );
    async function send(verb, user, more = {}) {
      const body = JSON.stringify({ type: `question.${verb}`, data: { questionId: app.id, user, ...more } });
      const headers = {
        "webhook-id": "m",
        "webhook-timestamp": String(Math.floor(Date.now() / 1000)),
        "webhook-signature": new Webhook(secret).sign("m", new Date(), body),
      };
      const request = new Request("http://127.0.0.1/api/channels/webhook", { method: "POST", headers, body });
      const response = await app.server.fetch(request);
      await app.rest();
      return `${response.status} ${(await response.json()).text}`;
    }
    return { ...app, posts, send };
  }

  it("posts each vote, the reminder and the escalation, and explains each result", async () => {
    const app = await start();
    const { send, posts } = app;
    expect(await send("answer", USERS.UMAX)).toMatch(/^200 Your approval is counted/);
    expect(await send("answer", USERS.UMAX)).toMatch(/^403 You have already approved/);
    expect(await send("reply", USERS.UMAX, { text: "Thanks" })).toMatch(/^403 You have already approved/);
    expect(await send("answer", USERS.UOWNER)).toMatch(/^403 This is your own request/);
    await passHours(app, 1);
    await passHours(app, 1);
    expect(await send("answer", USERS.UMIA)).toMatch(/^404 .*escalated/);
    expect(await send("reply", USERS.UDORA, { text: "yes" })).toBe("200 Approved by Max and Dora");

    const { askedAt } = app.question();
    expect(posts.map(({ type, timestamp }) => [type, (Date.parse(timestamp) - askedAt) / HOUR])).toEqual([
      ["question.opened", 0],
      ["question.vote", 0],
      ["question.reminder", 1],
      ["question.escalation", 2],
      ["question.closed", 2],
    ]);
    expect(new Set(posts.map(({ id }) => id)).size).toBe(5);
    expect(posts[1].data).toMatchObject({
      voter: { id: "max", name: "Max" },
      choices: ["Approve", "Reject"],
    });
    expect(posts[3].data.previousAssignee).toEqual(RULE.assignee);
    expect(posts[3].data.text).toMatch(
      /^Requested by owner\n1 of 2 approvals so far: Max\nEscalated, .* directors\n\n[^]*> It arrived broken/,
    );
  });

  it("keeps an earlier voter's words in a review's receipt", async () => {
    const { send, server } = await start();
    const question = { kind: "review", text: "Publish?", assignee: RULE.assignee, approvals: 2 };
    const { id: questionId } = await server.openQuestion({ userId: "owner", key: "post", question });
    await send("answer", USERS.UMAX, { questionId, answer: { feedback: "Without the price" } });
    expect(await send("answer", USERS.UMIA, { questionId })).toBe(
      "200 Approved by Max and Mia: Without the price",
    );
  });

  it("lets someone who has approved still decline", async () => {
    const { send } = await start();
    await send("answer", USERS.UMAX);
    expect(await send("decline", USERS.UMAX, { feedback: "No receipt" })).toBe("200 Rejected: No receipt");
  });
});
