import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";
import * as z from "zod";
import { defineAgent, memoryStore, tool } from "askback";
import { createAgentServer } from "askback/server";
import { scriptedModel } from "askback/testing";

/** A server with one channel, and a chat of the user "owner" whose scripted agent makes one call. */
export async function askThrough(channel, call, needsApproval: object | boolean = true, options = {}) {
  const paid = [];
  const background = [];
  function track(work) {
    background.push(work);
    return work;
  }
  const pay = tool({
    description: "Pay",
    input: z.object({ to: z.string() }),
    needsApproval,
    execute: (input) => paid.push(input),
  });
  const model = scriptedModel([{ toolCalls: [call] }, { text: "Done." }]);
  const server = createAgentServer({
    basePath: "/api",
    agents: [defineAgent({ name: "clerk", instructions: "", model, tools: { pay }, humanInput: true })],
    store: memoryStore(),
    authorize: () => null,
    channels: [
      {
        ...channel,
        deliver: (...given) => track(channel.deliver(...given)),
        update: channel.update && ((...given) => track(channel.update(...given))),
      },
    ],
    limits: { tickMs: null },
    waitUntil: track,
    ...options,
  });
  onTestFinished(() => server.close());
  const chat = server.chat({ userId: "owner", chatId: "c" });
  await chat.send("Go");
  const { id } = (await chat.settled()).pending[0];

  /** Resolves once the work so far, and all that it led to, has ended. */
  async function rest() {
    do {
      await Promise.allSettled(background.splice(0));
      await setImmediate();
      await chat.settled();
      await server.tick();
      await setImmediate();
    } while (background.length);
  }
  await rest();
  const question = () => chat.getState().items.find((item) => item.id === id).question;
  return { server, chat, paid, id, question, rest };
}

export const payCall = (to = "shop") => ({ name: "pay", input: { to } });
export const askCall = (input) => ({ name: "ask_user", input: { question: "Which?", ...input } });
