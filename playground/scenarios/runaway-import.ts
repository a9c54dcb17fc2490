import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import type { Scenario, Script } from "./types";

const ROWS_A_PAGE = 250;

const importPage = tool({
  title: "Import a page",
  description:
    "Imports one page of contacts, and names the next. This is a demonstration: nothing is stored.",
  input: z.object({ page: z.int().min(1) }),
  // The fault that makes it run away: there is always another page.
  async execute({ page }, { progress }) {
    progress(`Reading page ${page}`);
    await new Promise((resolve) => setTimeout(resolve, 250));
    return { rows: ROWS_A_PAGE, nextPage: page + 1 };
  },
});

/** Continue reaches the model as a message of askback's, so this script reads the whole chat. */
const script: Script = (request) => {
  const { messages } = request;
  const pages = messages.filter(({ role, text }) => role === "tool" && text.includes("nextPage")).length;
  const said = messages.findLast(({ role }) => role === "user")?.text ?? "";
  if (/\b(stop|enough|cancel|no|not)\b|n't/i.test(said)) {
    return { text: `I have stopped after ${pages} pages, with ${pages * ROWS_A_PAGE} contacts imported.` };
  }
  if (!/import|continue|go on|yes/i.test(said)) return byTopic()(request);
  return {
    text: pages ? "" : "I will import page after page until the feed ends.",
    toolCalls: [{ name: "import_page", input: { page: pages + 1 } }],
  };
};

export const runawayImport: Scenario = (modelFor) =>
  defineAgent({
    name: "runaway-import",
    title: "Importer",
    instructions: "Import contacts one page at a time from page 1, for as long as there is a next page.",
    model: modelFor(script),
    tools: { import_page: importPage },
    humanInput: true,
    pauseAfter: { toolCalls: 5 },
  });
