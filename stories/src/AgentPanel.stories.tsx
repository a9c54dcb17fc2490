import { AgentPanel } from "askback/react";
import { useState } from "react";
import { expect, fn } from "storybook/test";
import { ready } from "./card-story";
import { chatMeta, chatOf, inState, presses, shows } from "./chat-story";
import { asked, call, finished, opening, reply, user, waiting, worker, working } from "./chats";
import { withCode } from "./docs/page";
import { ToolAsMeter } from "./examples/ToolAsMeter";
import toolAsMeterCode from "./examples/ToolAsMeter?raw";
import { approval, choice, closed, form, plan } from "./questions";

const history = Array.from({ length: 30 }, (_, index) => [
  user(`What is in step ${index + 1}?`),
  reply(`Step ${index + 1} builds on the one before it.`),
]).flat();

/** Each story here is a fixed state. **Panel › Live** and **Recipes** have chats that reply. */
const meta = { title: "Panel/AgentPanel", ...chatMeta(AgentPanel, { placeholder: "text", empty: "text" }) };
export default meta;

/** A run of calls is one line. Reasoning is folded, and the reply and its code can be copied. */
export const Finished = {
  ...inState({ items: finished }),
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByText("Reasoning"));
    await expect(await canvas.findByText("The schema will tell.")).toBeVisible();
    await expect(await canvas.findByRole("button", { name: "Copy code" })).toBeInTheDocument();
  },
};

export const Empty = { ...inState({ items: [] }), play: shows("Send a message to start.") };

const diskCheck = [
  opening[0],
  call("Read the file", "done"),
  call("Check the disk", "done", { output: 0.62 }),
];

/** `renderTool` draws one tool, and leaves the others as they are. */
export const ToolAsAComponent = {
  ...withCode(toolAsMeterCode),
  render: () => (
    <div className="frame">
      <ToolAsMeter chat={chatOf({ items: diskCheck })} />
    </div>
  ),
  play: async ({ canvas }) => expect(canvas.getByRole("meter")).toBeVisible(),
};

export const Loading = { ...inState({ status: "loading" }), play: shows("Loading…") };

export const Streaming = {
  ...inState({
    ...working,
    items: [
      ...opening,
      asked(closed(choice, "answered", { answer: "Postgres" })),
      reply("Here is what I will do:\n\n1. Add `pg`\n2. Write the first", { state: "streaming" }),
      user("And add a dark theme.", { state: "queued" }),
    ],
  }),
  play: shows("Queued"),
};

export const Waiting = {
  ...inState({ ...waiting(choice), items: [...opening, asked(choice)] }),
  play: ready,
};

export const ToolActivity = {
  ...inState({
    ...working,
    items: [
      opening[0],
      call("Read the file", "done", { output: { lines: 42 } }),
      call("Run the tests", "failed", { error: "2 tests failed." }),
      call("Send an email", "skipped"),
      call("Deploy", "interrupted"),
      call("Install", "running", { progress: "31 of 80 packages" }),
    ],
  }),
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getAllByText("Install")[0]);
    await userEvent.click(canvas.getByText("Run the tests"));
    await expect(await canvas.findByText("2 tests failed.")).toBeVisible();
  },
};

export const PlanProgress = {
  ...inState({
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
  }),
  play: shows(/Working: backend and frontend/),
};

export const Paused = {
  ...inState({ status: "paused", activeRun: { id: "run", working: false, paused: true }, items: opening }),
  play: presses("Resume", "resume"),
};

export const Failed = {
  ...inState({
    items: [opening[0]],
    lastRun: {
      id: "run",
      status: "failed",
      text: "",
      usage: { inputTokens: 0, outputTokens: 0 },
      error: {
        code: "rate_limited",
        message: "The model's provider is busy (429). Try again shortly.",
        retryable: true,
      },
    },
  }),
  play: presses("Retry", "retry"),
};

export const Cancelled = {
  ...inState({
    items: [
      ...opening,
      asked(closed(choice, "cancelled")),
      { type: "notice", id: "notice", code: "cancelled", text: "The run was cancelled." },
    ],
  }),
  play: shows("The run was cancelled."),
};

export const Reconnecting = {
  ...inState({ ...working, items: opening, connection: "reconnecting" }),
  play: shows("Connection lost. Reconnecting…"),
};

export const Refused = {
  ...inState({ status: "loading", connection: "closed", error: new Error("Sign in to use this chat.") }),
  play: presses("Retry", "settled"),
};

export const QuestionBelow = {
  tags: ["!autodocs"],
  ...inState({ ...waiting(approval), items: [...history, asked(approval)] }),
  play: async ({ canvas }) => {
    await ready();
    canvas.getByRole("group", { name: "Conversation" }).scrollTop = 0;
    await expect(await canvas.findByRole("button", { name: "A question waits below" })).toBeInTheDocument();
  },
};

export const Thinking = {
  ...inState({
    ...working,
    items: [opening[0], { type: "reasoning", id: "r", text: "A blog", state: "streaming", agentPath: [] }],
  }),
  play: presses("Stop", "cancel"),
};

export const AlwaysAllowed = {
  ...inState({
    items: [opening[0], call("Open a page", "done", { grant: { id: "grant", scope: "example.com" } })],
  }),
  play: presses("Revoke", "revokeGrant"),
};

export const CallThatWaits = {
  ...inState({
    ...waiting(approval),
    items: [call("Issue a refund", "running", { waiting: true }), asked(approval)],
  }),
  play: ready,
};

export const Pausing = {
  ...inState({
    activeRun: { id: "run", working: true, paused: true },
    items: PlanProgress.args.chat.items.slice(0, -1),
  }),
  play: shows(/Pausing after this step/),
};

const secret = {
  ...form,
  text: "Enter the provider's API key",
  schema: { type: "object", properties: { key: { type: "string", format: "password", title: "API key" } } },
};

export const SecretWaits = {
  ...inState({ ...waiting(secret), items: [opening[0], asked(secret)] }),
  play: async (context) => {
    await shows(/Messages are off/)(context);
    await ready();
  },
};

/** With `onOpenQuestion`, a modal draws the card and the panel keeps a way to it. */
export const BesideAModal = {
  ...Waiting,
  args: { ...Waiting.args, onOpenQuestion: fn() },
  play: async ({ canvas, userEvent, args }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Open question" }));
    await expect(args.onOpenQuestion).toHaveBeenCalledOnce();
  },
};

/** Send a message: the request fails, and the panel keeps the text. */
export const NotSent = {
  ...inState({ items: opening }),
  parameters: { verbs: { send: () => Promise.reject(new TypeError("Failed to fetch")) } },
  play: async ({ canvas, userEvent }) => {
    await userEvent.type(canvas.getByRole("textbox"), "Use Postgres, please.{Enter}");
    await expect(await canvas.findByRole("alert")).toHaveTextContent("Not sent");
  },
};

function QueueThatIsCancelled({ chat, ...props }) {
  const [isCancelled, setCancelled] = useState(false);
  const state = isCancelled ? { items: opening } : chat;
  return (
    <div className="frame">
      <AgentPanel {...props} chat={chatOf({ ...state, cancel: async () => setCancelled(true) })} />
    </div>
  );
}

/** Cancel empties the queue, and the panel keeps the text. */
export const CancelledWhileQueued = {
  ...inState({ ...working, items: [...opening, user("And add a dark theme.", { state: "queued" })] }),
  render: (args) => <QueueThatIsCancelled {...args} />,
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Cancel" }));
    await expect(await canvas.findByRole("alert")).toHaveTextContent("Not sent");
  },
};
