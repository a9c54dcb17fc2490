import { defineAgent, tool } from "askback";
import * as z from "zod";
import { CHOICES, QUESTION } from "./texts.js";

/** A chat of 1,000 messages has about seven times as many. */
const MAX_TOKENS = 8000;

const call = (name, input) => ({ text: "", toolCalls: [{ name, arguments: JSON.stringify(input) }] });

const deploy = tool({
  description: "Deploys the project.",
  input: z.object({}),
  needsApproval: { assignee: { group: "managers" } },
  execute: () => "ok",
});

/**
 * Two agents on one scripted model. It asks after any message but "Deploy." and "Fail.", and then says which
 * choice it was told of. `onResumed` is awaited first, with that choice.
 */
export function scriptedAgents(onResumed) {
  let hasJustFailed = false;
  const model = {
    async generate({ messages }) {
      const { role, text } = messages.at(-1);
      if (role === "tool") {
        const choice = CHOICES.find((label) => text.includes(label));
        await onResumed(choice);
        return { text: `Going on with ${choice ?? "no answer"}.`, toolCalls: [] };
      }
      // Every other time, so that a retry succeeds.
      hasJustFailed = text.endsWith("Fail.") && !hasJustFailed;
      if (hasJustFailed) throw new Error("A scripted failure.");
      return text.endsWith("Deploy.") ? call("deploy", {}) : call("ask_user", QUESTION);
    },
  };
  return ["assistant", "other"].map((name) =>
    defineAgent({
      name,
      instructions: "",
      model,
      tools: { deploy },
      humanInput: true,
      askUserTimeoutMs: 86_400_000,
      history: { maxTokens: MAX_TOKENS },
    }),
  );
}

/** Leaves one question waiting in each of these chats, fifty at a time. Gives the questions' ids. */
export async function askInChats(server, keys) {
  const ids = [];
  let next = 0;
  async function lane() {
    while (next < keys.length) {
      const index = next++;
      const chat = server.chat(keys[index]);
      await chat.send("Set up a project.");
      ids[index] = (await chat.settled()).pending[0].id;
      await chat.close();
    }
  }
  await Promise.all(Array.from({ length: 50 }, lane));
  return ids;
}
