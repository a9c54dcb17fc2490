import { AgentPanel } from "askback/react";
import { useState } from "react";
import { expect, fn } from "storybook/test";
import { ready } from "./card-story";
import { approval, choice, closed, plan } from "./questions";

const user = (text, more = {}) => ({
  type: "message",
  id: text,
  role: "user",
  text,
  at: 0,
  state: "done",
  ...more,
});
const reply = (text, more = {}) => user(text, { role: "assistant", ...more });
const asked = (question) => ({ type: "question", id: question.id, question });
const call = (title, status, more = {}) => ({
  type: "tool",
  id: title,
  name: title.toLowerCase().replaceAll(" ", "_"),
  title,
  status,
  input: { path: "src/db.ts" },
  agentPath: ["assistant"],
  ...more,
});
const worker = (name, status, id) => ({
  type: "agent",
  id,
  agentPath: ["builder", name],
  status,
  task: { planId: "plan", id },
});

const working = { status: "running", activeRun: { id: "run", working: true, paused: false } };
const waiting = (question) => ({
  status: "waiting",
  activeRun: { ...working.activeRun, working: false },
  pending: [question],
});
const opening = [
  user("Set up a blog for me."),
  reply("Gladly. One thing first, since it shapes **everything else**."),
];
const history = Array.from({ length: 30 }, (_, index) => [
  user(`What is in step ${index + 1}?`),
  reply(`Step ${index + 1} builds on the one before it.`),
]).flat();

/** The transcript, its cards, the run's controls and the composer. Each story here is a fixed state. */
const meta = {
  title: "Panel/AgentPanel",
  args: Object.fromEntries(
    [
      "send",
      "settled",
      "answer",
      "decline",
      "extend",
      "pause",
      "resume",
      "cancel",
      "retry",
      "revokeGrant",
    ].map((verb) => [verb, fn()]),
  ),
  render: ({ onOpenQuestion, renderTool, ...state }) => (
    <div className="column">
      <AgentPanel
        style={{ height: "36rem", border: "1px solid var(--askback-border)", borderRadius: 12 }}
        renderTool={renderTool}
        onOpenQuestion={onOpenQuestion}
        chat={{ id: "chat", seq: 1, agent: "assistant", status: "idle", items: [], pending: [], ...state }}
      />
    </div>
  ),
};
export default meta;

const shows =
  (text) =>
  async ({ canvas }) =>
    expect(await canvas.findByText(text)).toBeInTheDocument();
const presses =
  (name, verb) =>
  async ({ canvas, userEvent, args }) => {
    await userEvent.click(canvas.getByRole("button", { name }));
    await expect(args[verb]).toHaveBeenCalledOnce();
  };

export const Loading = { args: { status: "loading" }, play: shows("Loading…") };

export const Empty = { play: shows("Send a message to start.") };

export const Streaming = {
  args: {
    ...working,
    items: [
      ...opening,
      asked(closed(choice, "answered", { answer: "Postgres" })),
      reply("Here is what I will do:\n\n1. Add `pg`\n2. Write the first", { state: "streaming" }),
      user("And add a dark theme.", { state: "queued" }),
    ],
  },
  play: shows("Queued"),
};

export const Waiting = { args: { ...waiting(choice), items: [...opening, asked(choice)] }, play: ready };

export const ToolActivity = {
  args: {
    ...working,
    items: [
      opening[0],
      call("Read the file", "done", { output: { lines: 42 } }),
      call("Run the tests", "failed", { error: "2 tests failed." }),
      call("Send an email", "skipped"),
      call("Deploy", "interrupted"),
      call("Install", "running", { progress: "31 of 80 packages" }),
    ],
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getAllByText("Install")[0]);
    await userEvent.click(canvas.getByText("Run the tests"));
    await expect(await canvas.findByText("2 tests failed.")).toBeVisible();
  },
};

export const PlanProgress = {
  args: {
    ...working,
    items: [
      opening[0],
      { type: "plan", id: "plan", agentPath: ["builder"], plan },
      worker("backend", "done", "db"),
      worker("backend", "running", "auth"),
      worker("frontend", "running", "posts"),
      reply("Sessions go in their own table, so", { state: "streaming", agentPath: ["builder", "backend"] }),
      reply("The list page shows ten posts and", { state: "streaming", agentPath: ["builder", "frontend"] }),
    ],
  },
  play: shows(/Working: backend and frontend/),
};

export const Paused = {
  args: { status: "paused", activeRun: { id: "run", working: false, paused: true }, items: opening },
  play: presses("Resume", "resume"),
};

export const Failed = {
  args: {
    items: [opening[0]],
    lastRun: {
      id: "run",
      status: "failed",
      error: {
        code: "rate_limited",
        message: "The model's provider is busy (429). Try again shortly.",
        retryable: true,
      },
    },
  },
  play: presses("Retry", "retry"),
};

export const Cancelled = {
  args: {
    items: [
      ...opening,
      asked(closed(choice, "cancelled")),
      { type: "notice", id: "notice", code: "cancelled", text: "The run was cancelled." },
    ],
  },
  play: shows("The run was cancelled."),
};

export const Reconnecting = {
  args: { ...working, items: opening, connection: "reconnecting" },
  play: shows("Connection lost. Reconnecting…"),
};

export const Refused = {
  args: { status: "loading", connection: "closed", error: new Error("Sign in to use this chat.") },
  play: presses("Retry", "settled"),
};

export const NotSent = {
  args: { items: opening, send: () => Promise.reject(new TypeError("Failed to fetch")) },
  play: async ({ canvas, userEvent }) => {
    await userEvent.type(canvas.getByRole("textbox"), "Use Postgres, please.{Enter}");
    await expect(await canvas.findByRole("alert")).toHaveTextContent("Not sent");
  },
};

export const QuestionBelow = {
  args: { ...waiting(approval), items: [...history, asked(approval)] },
  play: async ({ canvas }) => {
    await ready();
    canvas.getByRole("group", { name: "Conversation" }).scrollTop = 0;
    await expect(await canvas.findByRole("button", { name: "A question waits below" })).toBeInTheDocument();
  },
};

/** With `onOpenQuestion`, a modal draws the card and the panel keeps a way to it. */
export const BesideAModal = {
  args: { ...Waiting.args, onOpenQuestion: fn() },
  play: presses("Open question", "onOpenQuestion"),
};

/** A run of calls is one line. Reasoning is folded, and the reply and its code can be copied. */
export const Finished = {
  args: {
    items: [
      user("How do I find late orders?"),
      { type: "reasoning", id: "r", text: "The schema will tell.", state: "done", agentPath: ["assistant"] },
      call("Read the schema", "done"),
      call("Try a query", "done", { output: { rows: 2 } }),
      reply("This query finds **two**:\n\n```sql\nselect id from orders where due < now();\n```"),
    ],
  },
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByText("Reasoning"));
    await expect(await canvas.findByText("The schema will tell.")).toBeVisible();
    await expect(await canvas.findByRole("button", { name: "Copy code" })).toBeInTheDocument();
  },
};

export const Thinking = {
  args: {
    ...working,
    items: [opening[0], { type: "reasoning", id: "r", text: "A blog", state: "streaming", agentPath: [] }],
  },
  play: presses("Stop", "cancel"),
};

/** `renderTool` draws one tool, and leaves the others as they are. */
export const ToolAsAComponent = {
  args: {
    items: [opening[0], call("Read the file", "done"), call("Check the disk", "done", { output: 0.62 })],
    renderTool: (item) =>
      item.name === "check_the_disk" ? <meter aria-label="Disk in use" value={item.output} /> : undefined,
  },
  play: async ({ canvas }) => expect(canvas.getByRole("meter")).toBeVisible(),
};

export const AlwaysAllowed = {
  args: {
    items: [opening[0], call("Open a page", "done", { grant: { id: "grant", scope: "example.com" } })],
  },
  play: presses("Revoke", "revokeGrant"),
};

export const CallThatWaits = {
  args: {
    ...waiting(approval),
    items: [call("Issue a refund", "running", { waiting: true }), asked(approval)],
  },
  play: ready,
};

export const Pausing = {
  args: {
    activeRun: { id: "run", working: true, paused: true },
    items: PlanProgress.args.items.slice(0, -1),
  },
  play: shows(/Pausing after this step/),
};

const secret = {
  ...choice,
  kind: "form",
  text: "Enter the provider's API key",
  schema: { type: "object", properties: { key: { type: "string", format: "password", title: "API key" } } },
};

export const SecretWaits = {
  args: { ...waiting(secret), items: [opening[0], asked(secret)] },
  play: async (context) => {
    await shows(/Messages are off/)(context);
    await ready();
  },
};

function QueueThatIsCancelled(verbs) {
  const [isCancelled, setCancelled] = useState(false);
  const queue = { ...working, items: [...opening, user("And add a dark theme.", { state: "queued" })] };
  const state = isCancelled ? { items: opening } : queue;
  return meta.render({ ...verbs, ...state, cancel: async () => setCancelled(true) });
}

/** Cancel empties the queue, and the panel keeps the text. */
export const CancelledWhileQueued = {
  render: (args) => <QueueThatIsCancelled {...args} />,
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Cancel" }));
    await expect(await canvas.findByRole("alert")).toHaveTextContent("Not sent");
  },
};
