import { screen } from "@testing-library/react";

// Chats in a fixed state, for tests that need no engine.

export const reply = (id, text, more) => ({
  type: "message",
  id,
  role: "assistant",
  text,
  state: "done",
  ...more,
});
export const call = (id, more) => ({
  type: "tool",
  id,
  name: "list_orders",
  title: "List orders",
  status: "done",
  input: { customer: "Nordwind" },
  agentPath: ["assistant"],
  ...more,
});
const send = async () => {};
export const working = { status: "running", activeRun: { id: "run", working: true, paused: false } };
export const chatOf = (items, more) => ({ id: "a", status: "idle", items, pending: [], send, ...more });
export const parts = (name) => [...document.querySelectorAll(`[data-askback=${name}]`)];
export const field = () => screen.getByRole("textbox", { name: "Message" });
