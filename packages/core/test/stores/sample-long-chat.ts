import { createChat, defineAgent, externalAgent, tool } from "askback";
import { scriptedModel } from "askback/testing";
import * as z from "zod";

// The chat that shows what format 2 added. The samples were recorded against it, so it must not change.

export const PASSWORD = "correct horse battery";
export const ESSAY = "All work and no play. ".repeat(270);

const CALLS = {
  "log in": { name: "ask_user", input: { question: "Password?", fields: [{ name: "key", type: "secret" }] } },
  fetch: { name: "fetch", input: {} },
  pay: { name: "pay", input: {} },
};

/** `ran` lists what its tools did. */
export function longChat(store, userId = "bea") {
  const ran = [];
  const model = scriptedModel(({ messages }) => {
    const { role, text } = messages.at(-1);
    if (role === "tool" || text.includes("waited for approval")) return { text: "Done." };
    if (text === "essay") return { text: ESSAY };
    const [handle] = /secret:\w+/.exec(JSON.stringify(messages)) ?? [];
    return { toolCalls: [CALLS[text] ?? { name: "unlock", input: { handle } }] };
  });
  const simple = (name, needsApproval) =>
    tool({ description: name, input: z.object({}), needsApproval, execute: () => void ran.push(name) });
  const tools = {
    fetch: simple("fetch", { remember: true }),
    pay: simple("pay", { assignee: { group: "owners" }, approvals: 2, selfApproval: true, background: true }),
    unlock: tool({
      description: "Unlocks.",
      input: z.object({ handle: z.string() }),
      execute: async ({ handle }, { reveal }) => void ran.push(await reveal(handle)),
    }),
  };
  const agents = [
    externalAgent({
      name: "counter",
      turn: ({ state = 0 }) => ({ state: state + 1, text: `Turn ${state + 1}` }),
    }),
    defineAgent({ name: "assistant", instructions: "Follow the script.", model, humanInput: true, tools }),
  ];
  const secretKey = "the key of the sample, which guards nothing";
  return {
    ran,
    model,
    chat: createChat({ agents, id: "long", store, userId, groups: ["owners"], secretKey }),
  };
}

/** Leaves a memory, a secret and a grant in the archive, and an approval with one vote that waits across a cut. */
export async function fillLongChat(store) {
  const { chat } = longChat(store);
  await chat.run("count", { id: "first" });
  await chat.switchAgent("assistant");
  const answers = { "log in": { key: PASSWORD }, fetch: { remember: true }, pay: undefined };
  for (const [text, answer] of Object.entries(answers)) {
    await chat.send(text);
    const { pending } = await chat.settled();
    const result = await chat.answer(pending[0].id, answer);
    if (!result.ok) throw new Error(`The answer to "${text}" was refused: ${JSON.stringify(result)}`);
    await chat.settled();
  }
  for (let count = 0; count < 3; count++) await chat.run("essay");
  // The log is cut at the next use after it has grown long enough.
  await chat.settled();
  await chat.close();
}
