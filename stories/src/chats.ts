// Sample items and states of a chat.

export const user = (text, more = {}) => ({
  type: "message",
  id: text,
  role: "user",
  text,
  at: 0,
  state: "done",
  ...more,
});
export const reply = (text, more = {}) => user(text, { role: "assistant", ...more });
export const asked = (question) => ({ type: "question", id: question.id, question });
export const call = (title, status, more = {}) => ({
  type: "tool",
  id: title,
  name: title.toLowerCase().replaceAll(" ", "_"),
  title,
  status,
  input: { path: "src/db.ts" },
  agentPath: ["assistant"],
  ...more,
});
export const worker = (name, status, id) => ({
  type: "agent",
  id,
  agentPath: ["builder", name],
  status,
  task: { planId: "plan", id },
});

export const working = { status: "running", activeRun: { id: "run", working: true, paused: false } };
export const waiting = (question) => ({
  status: "waiting",
  activeRun: { ...working.activeRun, working: false },
  pending: [question],
});
export const opening = [
  user("Set up a blog for me."),
  reply("Gladly. One thing first, since it shapes **everything else**."),
];

export const finished = [
  user("How do I find late orders?"),
  { type: "reasoning", id: "r", text: "The schema will tell.", state: "done", agentPath: ["assistant"] },
  call("Read the schema", "done"),
  call("Try a query", "done", { output: { rows: 2 } }),
  reply("This query finds **two**:\n\n```sql\nselect id from orders where due < now();\n```"),
];
