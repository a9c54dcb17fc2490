import { cleanup, configure, render, screen } from "@testing-library/react";
import { AskbackProvider, QuestionCard } from "askback/react";
import "askback/styles.css";
import { StrictMode } from "react";
import { afterEach, beforeAll, beforeEach, vi } from "vitest";

configure({ asyncUtilTimeout: 30_000 });

// Input comes from the real browser, outside React's `act`.
beforeEach(() => void (globalThis.IS_REACT_ACT_ENVIRONMENT = false));

afterEach(() => {
  cleanup();
  vi.useRealTimers();
  vi.restoreAllMocks();
  document.querySelector("[data-askback=live]")?.remove();
});

const base = { agentPath: [], askedAt: 0, expiresAt: null, status: "pending" };

export const ask = (more = {}) => ({
  ...base,
  id: "ask",
  kind: "ask",
  text: "Which database?",
  choices: [{ label: "Postgres" }, { label: "SQLite" }],
  multiple: false,
  allowFreeform: true,
  ...more,
});

export const form = (properties, required = []) => ({
  ...base,
  id: "form",
  kind: "form",
  text: "Details?",
  schema: { type: "object", properties, required },
});

export const checkpoint = (more = {}) => ({
  ...base,
  id: "checkpoint",
  kind: "checkpoint",
  text: "Go on?",
  reason: "tool_calls",
  toolCalls: 1250,
  activeMs: 61_000,
  ...more,
});

export const approval = (more = {}) => ({
  ...base,
  id: "approval",
  kind: "approval",
  text: "Refund?",
  tool: "refund",
  input: { order: " A-1 ", amount: 1.125 },
  inputSchema: {
    type: "object",
    required: ["order", "amount"],
    properties: { order: { type: "string" }, amount: { type: "number" }, notify: { type: "boolean" } },
  },
  editable: true,
  interrupted: false,
  ...more,
});

export const review = (more = {}) => ({
  ...base,
  id: "review",
  kind: "review",
  title: "The plan",
  text: "A blog.",
  ...more,
});

/** Renders under StrictMode, with the input guard off unless the settings say otherwise. */
export const show = (element, settings = {}) =>
  render(element, {
    wrapper: ({ children }) => (
      <StrictMode>
        <AskbackProvider inputGuardMs={0} locale="en" {...settings}>
          {children}
        </AskbackProvider>
      </StrictMode>
    ),
  });

export const button = (name) => screen.getByRole("button", { name });
export const part = (name) => document.querySelector(`[data-askback=${name}]`);
export const spoken = () => [...document.querySelectorAll("[aria-live] > *")].map((line) => line.textContent);

/** Time stands still until the test moves it. */
export const stopClock = () =>
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"] });

/** Timers fire in order, so this one comes after whatever an earlier test still had to announce. */
export async function clearSpoken() {
  await new Promise((resolve) => setTimeout(resolve, 150));
  part("live")?.remove();
}

/** Downloads the code of forms, batches and diffs once, so that each test of a file need not wait for it. */
export const loadExtrasFirst = () =>
  beforeAll(async () => {
    const { unmount } = render(<QuestionCard question={form({ name: { type: "string" } })} />);
    await screen.findByLabelText("name");
    unmount();
  });
