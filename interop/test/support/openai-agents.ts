import { Agent, OpenAIProvider, Runner, setTracingDisabled, tool } from "@openai/agents";
import { memoryStore } from "askback";
import { openaiAgent } from "askback/openai-agents";
import { expect, onTestFinished, vi } from "vitest";
import * as z from "zod";
import { openChat } from "../../../packages/core/test/support/chats";
import { fakeProvider } from "../../../packages/core/test/support/fake-provider";

setTracingDisabled(true);

let callCount = 0;
/** A scripted call, with an id that no other has. */
export const call = (name, input = {}) => ({ name, input, id: `c${String(callCount++).padStart(8, "0")}` });
export const calls = (...toolCalls) => ({ toolCalls });
export const say = (text) => ({ text });
export const DOWN = { status: 500, body: { error: { message: "Down" } } };

export function spyTool(name, options = {}) {
  const execute = vi.fn(options.execute ?? (() => `${name} done`));
  const parameters = z.object({ amount: z.number().default(0) });
  return Object.assign(tool({ name, description: name, parameters, ...options, execute }), { spy: execute });
}

export const sdkAgent = (name, config = {}) =>
  new Agent({ name, instructions: `You are ${name}.`, model: "scripted", ...config });

/** An agent as a tool. It streams, because the scripted provider serves nothing else. */
export const nested = (agent, options = {}) =>
  agent.asTool({ toolName: agent.name, onStream() {}, ...options });

/**
 * The real SDK on a strict scripted provider. Each verb opens the chat anew from its store, with an adapter made
 * anew from `app.agent`, as another process would.
 */
export async function setUp(agent, script, { useResponses = true, runConfig = {}, ...options } = {}) {
  const provider = await fakeProvider(script);
  onTestFinished(async () => {
    await provider.close();
    expect(provider.refused).toEqual([]);
  });
  const modelProvider = new OpenAIProvider({ openAIClient: provider.client(), useResponses });
  const runner = new Runner({ modelProvider, ...runConfig });
  const store = memoryStore();

  async function act(verb) {
    const chat = openChat({ agent: openaiAgent(app.agent, { name: "app", runner, ...options }), store });
    await verb(chat, (await chat.settled()).pending);
    return chat.settled().finally(() => chat.close());
  }
  const app = {
    agent,
    requests: provider.requests,
    act,
    send: (text = "Go") => act((chat) => chat.send(text)),
    answer: (value?) => act((chat, [first]) => chat.answer(first.id, value)),
    decline: (feedback?) => act((chat, [first]) => chat.decline(first.id, feedback)),
    retry: () => act((chat) => chat.retry()),
    cancel: () => act((chat) => chat.cancel()),
    stored: async () => JSON.stringify(await store.read({ userId: "", chatId: "chat" }, 0)),
    /** The texts of one role in the last request. */
    told: (role = "tool") =>
      provider.requests
        .at(-1)
        .turns.filter((turn) => turn.role === role)
        .map(({ text }) => text),
  };
  return app;
}

export const toolItems = ({ items }) =>
  items.filter(({ type }) => type === "tool").map(({ name, status }) => `${name} ${status}`);
