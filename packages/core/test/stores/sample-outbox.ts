import { createAgentServer } from "#core/server/server";
import { defineAgent, tool } from "askback";
import { scriptedModel } from "askback/testing";
import * as z from "zod";

// The chat whose outbox is too large for its head. The samples were recorded against it, so it must not change.

export const OUTBOX_KEY = { userId: "dora", chatId: "outbox" };
const APPROVALS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const CHANNELS = ["a", "b", "c", "d"];

/** What the channels return when the approvals open. */
export const REFS = CHANNELS.flatMap((name) => APPROVALS.map((n) => `${name}${n}`));

/** `closedRefs` lists the ref that came with each close. */
export function outboxServer(store) {
  const closedRefs = [];
  const channels = CHANNELS.map((name) => ({
    name,
    deliver: ({ type, question, ref }) =>
      type === "opened" ? name + question.input.n : void closedRefs.push(ref),
  }));
  const agent = defineAgent({
    name: "payer",
    instructions: "Follow the script.",
    model: scriptedModel([{ toolCalls: APPROVALS.map((n) => ({ name: "pay", input: { n } })) }]),
    tools: {
      pay: tool({
        description: "Pays.",
        input: z.object({ n: z.number() }),
        needsApproval: true,
        execute() {},
      }),
    },
  });
  const options = { basePath: "/", agents: [agent], store, channels, limits: { tickMs: null } };
  return { closedRefs, server: createAgentServer({ ...options, authorize: () => null }) };
}

export async function fillOutbox(store) {
  const { server } = outboxServer(store);
  const chat = server.chat(OUTBOX_KEY);
  await chat.send("Pay them all");
  await chat.settled();
  await server.close();
}
