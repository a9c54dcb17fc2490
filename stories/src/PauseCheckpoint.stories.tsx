import { PauseCheckpoint } from "askback/react";
import { cardMeta, receipts } from "./card-story";
import { checkpoint, closed } from "./questions";

/** An agent's `pauseAfter` raises it. Only Continue lets the run go on. */
const meta = { title: "Cards/PauseCheckpoint", ...cardMeta(PauseCheckpoint, checkpoint) };
export default meta;

export const ToolCalls = { parameters: { expiresInMs: 300_000 } };

export const Time = {
  args: {
    question: {
      ...checkpoint,
      text: "The agent has worked for 5 minutes. Continue?",
      reason: "time",
      toolCalls: 12,
      activeMs: 300_000,
    },
  },
};

export const Receipts = receipts(
  closed(checkpoint, "answered"),
  closed(checkpoint, "declined"),
  closed(checkpoint, "timed_out"),
  closed(checkpoint, "superseded", { feedback: "Import only this year" }),
  closed(checkpoint, "cancelled"),
);
