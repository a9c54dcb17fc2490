import type { Plan, Question } from "askback";

/** Sample questions. A story changes what it needs with `{ ...choice, multiple: true }`. */
const asked = {
  agentPath: ["assistant"],
  agentTitles: ["Assistant"],
  askedAt: 0,
  expiresAt: null,
  status: "pending",
} as const;

const pending = <Q>(question: Q) => ({ ...asked, ...question }) as unknown as Question;

export const choice = pending({
  id: "choice",
  kind: "ask",
  text: "Which database should the project use?",
  choices: [
    { label: "Postgres", description: "A server, for many writers" },
    { label: "SQLite", description: "One file, and nothing to run" },
    { label: "MongoDB" },
  ],
  multiple: false,
  allowFreeform: true,
});

export const form = pending({
  id: "form",
  kind: "form",
  text: "A few details, and your workspace is ready.",
  schema: {
    type: "object",
    required: ["name", "email", "seats"],
    properties: {
      name: { type: "string", title: "Workspace", minLength: 2 },
      email: { type: "string", format: "email", title: "Email", description: "Invoices go here." },
      seats: { type: "integer", title: "Seats", minimum: 1, maximum: 50, default: 5 },
      budget: { type: "number", title: "Monthly budget", minimum: 0 },
      plan: {
        type: "string",
        title: "Plan",
        oneOf: [
          { const: "free", title: "Free" },
          { const: "team", title: "Team" },
        ],
      },
      topics: { type: "array", title: "Topics", items: { enum: ["Billing", "Releases"] } },
      site: { type: "string", format: "uri", title: "Website" },
      start: { type: "string", format: "date", title: "First day" },
      call: { type: "string", format: "date-time", title: "Set-up call" },
      notes: { type: "string", format: "textarea", title: "Notes" },
      news: { type: "boolean", title: "Send product news", description: "About once a month." },
    },
  },
});

export const checkpoint = pending({
  id: "checkpoint",
  kind: "checkpoint",
  text: "The agent has made 50 tool calls. Continue?",
  reason: "tool_calls",
  toolCalls: 50,
  activeMs: 134_000,
});

export const approval = pending({
  id: "approval",
  kind: "approval",
  text: "Refund order A-1042?",
  tool: "issue_refund",
  title: "Issue a refund",
  input: {
    order: "A-1042",
    amount: 129.5,
    reason: "The parcel arrived damaged, and the photos show it.",
    notify: true,
  },
  editable: true,
  interrupted: false,
  inputSchema: {
    type: "object",
    required: ["order", "amount"],
    properties: {
      order: { type: "string", title: "Order" },
      amount: { type: "number", title: "Amount", exclusiveMinimum: 0 },
      reason: { type: "string", title: "Reason" },
      notify: { type: "boolean", title: "Notify" },
    },
  },
});

const task = (id: string, agent: string, description: string, ...dependsOn: string[]) => ({
  id,
  agent,
  description,
  dependsOn,
});

export const plan: Plan = {
  summary: "A blog on Postgres and Next.js, with sign-in by email.",
  phases: [
    {
      title: "Foundation",
      tasks: [
        task("db", "backend", "Design the schema"),
        task("auth", "backend", "Add sign-in by password", "db"),
      ],
    },
    {
      title: "Pages",
      tasks: [
        task("posts", "frontend", "Build the post pages", "db"),
        task("ads", "frontend", "Add banner slots"),
      ],
    },
  ],
};

export const revisedPlan: Plan = {
  summary: plan.summary,
  phases: [
    {
      title: "Foundation",
      tasks: [
        task("db", "backend", "Design the schema"),
        task("auth", "backend", "Add sign-in by magic link", "db"),
      ],
    },
    {
      title: "Pages",
      tasks: [
        task("posts", "frontend", "Build the post pages", "db"),
        task("rss", "frontend", "Publish an RSS feed", "posts"),
      ],
    },
  ],
};

export const review = pending({
  id: "review",
  kind: "review",
  agentPath: ["builder"],
  agentTitles: ["Builder"],
  title: "Review the plan",
  text: plan.summary,
  plan,
});

export const long = {
  ...choice,
  text: `Which region should hold the data?\n\n${"Latency, price and the law all differ from one region to the next. ".repeat(45)}`,
  choices: Array.from({ length: 12 }, (_, index) => ({ label: `Region ${index + 1}` })),
} as Question;

export const closed = (question: Question, status: Question["status"], more = {}) =>
  ({ ...question, id: `${question.id}-${status}`, status, closedAt: 1, ...more }) as Question;
