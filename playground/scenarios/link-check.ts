import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { call, jsonIn, type Play } from "./script";
import type { Scenario } from "./types";

const LINKS = [
  "https://example.com/pricing",
  "https://example.com/docs",
  "https://example.com/blog",
  "https://example.org/partners",
];

const openPage = tool({
  title: "Open a page",
  description: "Opens a web page. This is a demonstration: no request is made.",
  input: z.object({ url: z.url({ protocol: /^https$/ }).meta({ title: "Address" }) }),
  needsApproval({ url }) {
    const { hostname } = new URL(url);
    return { text: `Open a page on ${hostname}?`, remember: hostname };
  },
  execute: () => ({ status: 200 }),
});

const play: Play = function* () {
  let opened = 0;
  for (const url of LINKS) {
    const lead = url === LINKS[0] ? "Each page needs your approval, unless you always allow its site." : "";
    const result = yield* call(lead, "open_page", { url });
    if (!jsonIn(result)) break;
    opened++;
  }
  return `I was allowed to open **${opened} of ${LINKS.length}** pages. This is a demonstration, so no request was made.`;
};

export const linkCheck: Scenario = (modelFor) =>
  defineAgent({
    name: "link-check",
    title: "Link checker",
    instructions: `Open these pages one at a time, and say which work: ${LINKS.join(", ")}`,
    model: modelFor(byTopic([/link/i, play])),
    tools: { open_page: openPage },
    humanInput: true,
  });
