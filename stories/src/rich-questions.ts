import type { Question } from "askback";
import { approval, choice, form } from "./questions";

const like = (question: Question, more: object) => ({ ...question, ...more }) as Question;

export const previewed = like(choice, {
  id: "previewed",
  text: "How should the posts be stored?",
  allowFreeform: false,
  choices: [
    {
      label: "One table",
      description: "Tags in an array column",
      recommended: true,
      preview:
        "```sql\ncreate table posts (\n  id serial primary key,\n  title text not null,\n  tags text[]\n);\n```",
    },
    {
      label: "Two tables",
      description: "Tags that can be renamed",
      preview:
        "```sql\ncreate table posts (id serial);\ncreate table tags (\n  post_id int,\n  name text\n);\n```",
    },
    {
      label: "Markdown files",
      preview: "One file for each post in `content/`, with **no database** to run.",
    },
  ],
});

const TRADES = [
  "Bakery",
  "Bicycles",
  "Books",
  "Coffee",
  "Florist",
  "Hardware",
  "Logistics",
  "Optics",
  "Print",
  "Textiles",
];
const PLACES = [
  "Harbour",
  "Hillside",
  "Lakeside",
  "Market",
  "Meadow",
  "Münster",
  "North",
  "Old Town",
  "River",
  "Station",
];

/** 500 made-up firms. */
export const customerNames = Array.from(
  { length: 500 },
  (_, index) => `${PLACES[index % 10]} ${TRADES[Math.floor(index / 10) % 10]} ${1000 + index}`,
);

export const customers = like(choice, {
  id: "customers",
  text: "Which customer is the invoice for?",
  choices: customerNames.map((label) => ({ label })),
  allowFreeform: false,
});

export const secret = like(form, {
  id: "secret",
  text: "Connect the payment provider",
  schema: {
    type: "object",
    required: ["key"],
    properties: {
      key: { type: "string", format: "password", title: "API key" },
      account: { type: "string", title: "Customer", enum: customerNames },
      start: { type: "string", format: "date", title: "First payout", min: "2030-01-01" },
    },
  },
});

const titled = (titles: Record<string, string>, types: Record<string, string> = {}) => ({
  type: "object",
  properties: Object.fromEntries(
    Object.entries(titles).map(([name, title]) => [name, { type: types[name] ?? "string", title }]),
  ),
});

export const dangerous = like(approval, {
  id: "dangerous",
  agentTitles: ["Admin assistant"],
  text: "Delete the tenant **Harbour Books** and all of its data?",
  tool: "delete_tenant",
  title: "Delete tenant",
  tone: "danger",
  approveLabel: "Delete tenant",
  reason: "The contract ended on 30 April, and the 90 days of retention are over.",
  input: { tenantId: "t_4821", userCount: 212 },
  inputSchema: titled({ tenantId: "Tenant", userCount: "Users affected" }, { userCount: "integer" }),
  editable: false,
});

const settings = (retries: number, more: string) =>
  `export default {\n  name: "blog",\n  region: "eu-west",\n  runtime: "node",\n  memory: 512,\n  logs: true,\n  traces: false,\n  queue: {\n    retries: ${retries},\n${more}  },\n};\n`;

export const withDiff = like(approval, {
  id: "diff",
  text: "Allow `write_file`?",
  tool: "write_file",
  title: "Write file",
  input: { path: "deploy.config.js", content: settings(5, '    backoff: "exponential",\n') },
  inputSchema: undefined,
  editable: false,
  diff: {
    title: "deploy.config.js",
    before: settings(3, ""),
    after: settings(5, '    backoff: "exponential",\n'),
  },
});

export const rememberable = like(approval, {
  id: "rememberable",
  agentTitles: ["Researcher"],
  text: "Allow `fetch_page`?",
  tool: "fetch_page",
  title: "Open a web page",
  input: { url: "https://docs.example.com/pricing" },
  inputSchema: titled({ url: "Address" }),
  remember: "docs.example.com",
});

export const setUp = [
  like(choice, {
    id: "database",
    header: "Database",
    choices: [
      { label: "Postgres", description: "A server, for many writers", recommended: true },
      { label: "SQLite", description: "One file, and nothing to run" },
    ],
  }),
  like(choice, {
    id: "features",
    header: "Features",
    text: "Which features does it need?",
    choices: [{ label: "Search" }, { label: "Comments" }, { label: "RSS" }],
    multiple: true,
  }),
  like(form, {
    id: "name",
    header: "Name",
    text: "What is it called?",
    schema: { ...titled({ name: "Project name" }), required: ["name"] },
  }),
].map((question) => like(question, { batch: "set-up" }));

export const reminders = (count: number) =>
  Array.from({ length: count }, (_, index) =>
    like(approval, {
      id: `reminder-${index}`,
      batch: "reminders",
      text: "Allow `send_reminder`?",
      tool: "send_reminder",
      title: "Send payment reminder",
      input: { customer: customerNames[index * 13], amount: 120 + index * 35 },
      inputSchema: titled({ customer: "Customer", amount: "Amount" }, { amount: "number" }),
      remember: true,
    }),
  );
