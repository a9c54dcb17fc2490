import { AskUserCard } from "askback/react";
import { expect, fn } from "storybook/test";
import { cardMeta, ready, receipts } from "./card-story";
import { neverReplies, rejects, replies } from "./docs/snippet";
import { choice, closed, form, long } from "./questions";
import { customers, previewed, secret } from "./rich-questions";

/** A single choice answers in one click. */
const meta = { title: "Cards/AskUserCard", ...cardMeta(AskUserCard, choice) };
export default meta;

export const Choices = { parameters: { expiresInMs: 300_000 } };

export const ChoicesOnly = { args: { question: { ...choice, allowFreeform: false } } };

export const SeveralChoices = {
  args: { question: { ...choice, text: "Which databases must it support?", multiple: true } },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.click(canvas.getByRole("checkbox", { name: /SQLite/ }));
    await expect(canvas.getByRole("checkbox", { name: /SQLite/ })).toBeChecked();
  },
};

export const RecommendedWithPreviews = {
  args: { question: previewed },
  play: async ({ canvas }) => expect(await canvas.findByText(/tags text\[\]/)).toBeInTheDocument(),
};

const filtering =
  (text: string, status: string) =>
  async ({ canvas, userEvent }) => {
    await userEvent.type(await canvas.findByRole("searchbox"), text);
    await expect(canvas.getByRole("status")).toHaveTextContent(status);
  };

export const FiveHundredChoices = { args: { question: customers }, play: filtering("munster", "50 of 500") };

export const NothingMatches = {
  tags: ["!autodocs"],
  args: { question: customers },
  play: filtering("zoo", "Nothing matches"),
};

export const FreeText = {
  args: { question: { ...choice, text: "What should the project be called?", choices: [] } },
};

export const NestedAgentAndMarkdown = {
  args: {
    question: {
      ...choice,
      agentPath: ["builder", "backend", "schema"],
      agentTitles: ["Builder", "Backend", "Schema"],
      text: "Which database fits **these** needs?\n\n- Full-text search in `posts`\n- Backups, as in [the guide](https://example.com/backups)",
    },
  },
  play: async ({ canvas }) =>
    expect(await canvas.findByRole("link", { name: "the guide" })).toBeInTheDocument(),
};

export const Long = { args: { question: long } };

export const AboutToExpire = { parameters: { expiresInMs: 25_000 } };

export const WaitingForSomeoneElse = {
  args: { question: { ...choice, assignee: { group: "admins" }, canAnswer: false } },
};

/** Pick a choice: the card waits for as long as `onAnswer` does. */
export const Sending = {
  args: { onAnswer: neverReplies() },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.click(canvas.getByRole("button", { name: /Postgres/ }));
    await expect(canvas.getByRole("button", { name: "Skip" })).toHaveAttribute("aria-disabled", "true");
  },
};

/** Give an answer: `onAnswer` rejects, and the card keeps it. */
export const SendFailed = {
  args: { onAnswer: rejects("offline") },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.type(canvas.getByRole("textbox"), "DuckDB{Enter}");
    await expect(await canvas.findByRole("button", { name: "Try again" })).toBeInTheDocument();
  },
};

/** Type an answer and press Enter: it comes too late, and `onSend` offers it as a message. */
export const ExpiredWithADraft = {
  args: {
    onSend: fn(),
    onAnswer: replies({ ok: false, reason: "closed", question: { ...choice, status: "timed_out" } }),
  },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.type(canvas.getByRole("textbox"), "DuckDB{Enter}");
    await expect(await canvas.findByRole("button", { name: "Send as a message" })).toBeInTheDocument();
  },
};

/** The same with `onMoveDraft`, which takes the text into your composer. */
export const DraftForTheComposer = {
  args: { ...ExpiredWithADraft.args, onMoveDraft: fn() },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.type(canvas.getByRole("textbox"), "DuckDB{Enter}");
    await expect(await canvas.findByRole("button", { name: "Edit as a message" })).toBeInTheDocument();
  },
};

export const SignUpForm = {
  args: { question: form },
  play: async ({ canvas }) => expect(await canvas.findByLabelText("Email")).toBeInTheDocument(),
};

export const SecretAndLongList = {
  args: { question: secret },
  play: async ({ canvas }) =>
    expect(await canvas.findByLabelText("API key")).toHaveAttribute("type", "password"),
};

export const FormWithIssues = {
  tags: ["!autodocs"],
  args: { question: form },
  play: async ({ canvas, userEvent }) => {
    await ready();
    await userEvent.type(await canvas.findByLabelText("Email"), "me@{Enter}");
    await expect(canvas.getByLabelText("Email")).toHaveAccessibleDescription(/Enter an email address/);
  },
};

export const Receipts = receipts(
  closed(choice, "answered", { answer: "Postgres" }),
  closed(choice, "declined"),
  closed(choice, "timed_out"),
  closed(choice, "superseded", { feedback: "Use whatever is cheapest" }),
  closed(long, "cancelled"),
  closed(secret, "answered", { answer: { key: "••••••••" } }),
  closed(form, "answered", {
    answer: {
      name: "Acme",
      email: "billing@example.com",
      seats: 5,
      budget: 1250.5,
      plan: "team",
      start: "2030-03-01",
      news: false,
    },
  }),
);
