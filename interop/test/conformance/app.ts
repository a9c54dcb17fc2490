// The app that each stack builds in stacks/, with its own framework. It runs in a process of its own.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";

export type App = ReturnType<typeof createApp>;

/** A payment to this payee never returns the first time, so that a test can kill the process inside a tool. */
export const SLOW_PAYEE = "slow";
export const PAUSE_AFTER_CALLS = 5;

export const journalIn = (folder: string) => join(folder, "journal");

/** Synchronous, so that a kill on the next line does not lose it. */
export function record(folder: string, entry: object) {
  appendFileSync(journalIn(folder), `${JSON.stringify(entry)}\n`);
}

/** What all processes have recorded. A line that is still being written is left out. */
export function entriesIn(folder: string) {
  const lines = readFileSync(journalIn(folder), "utf8").split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

export function createApp({ provider, folder, variant }) {
  const pay = {
    name: "pay",
    description: "Pays someone. Needs approval.",
    schema: z.object({ to: z.string(), amount: z.number() }),
    async run({ to, amount }) {
      const isFirst = !entriesIn(folder).some((entry) => entry.to === to);
      record(folder, { tool: "pay", to, amount });
      if (to.startsWith(SLOW_PAYEE) && isFirst) await new Promise(() => {});
      return `Paid ${amount} to ${to}.`;
    },
  };
  const look = {
    name: "look",
    description: "Looks an item up.",
    schema: z.object({ item: z.string() }),
    async run({ item }) {
      record(folder, { tool: "look", item });
      return `Found ${item}.`;
    },
  };
  return {
    provider: provider as { baseURL: string; apiKey: string; model: string },
    tools: { pay, look },
    settings: { name: "shop", pauseAfter: { toolCalls: PAUSE_AFTER_CALLS } },
    /** Outlives the process. */
    folder: folder as string,
    variant,
  };
}
