import { Annotation, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { langGraphAgent } from "askback/langgraph";
import { expect, onTestFinished } from "vitest";
import { openChat } from "../../../packages/core/test/support/chats";
import { FAKE_KEY, fakeProvider } from "../../../packages/core/test/support/fake-provider";

export const OUTAGE = { status: 400, body: { error: { message: "The model is down." } } };

/** A step of a script. Each call gets an id that the strict provider accepts. */
let callCount = 0;
export const calls = (...toolCalls) => ({
  toolCalls: toolCalls.map(([name, input]) => ({
    name,
    input,
    id: `call${String(++callCount).padStart(5, "0")}`,
  })),
});

/** LangChain's real model on a scripted provider, which must refuse nothing. */
export async function scriptedChatModel(script) {
  const provider = await fakeProvider(script);
  onTestFinished(async () => {
    await provider.close();
    expect(provider.refused).toEqual([]);
  });
  const configuration = { baseURL: provider.url };
  const model = new ChatOpenAI({ model: "scripted", apiKey: FAKE_KEY, maxRetries: 0, configuration });
  /** The history that the model got last, a line for each message. */
  const history = () => provider.requests.at(-1).turns.map(({ role, text }) => `${role}: ${text}`);
  return { model, history, requests: provider.requests };
}

/** A graph whose nodes all start at once. */
export function graphOf(nodes, options = {}) {
  const state = Annotation.Root({ ...MessagesAnnotation.spec, topic: Annotation() });
  const builder = new StateGraph(state).addNode(nodes);
  for (const name of Object.keys(nodes)) builder.addEdge(START, name);
  return builder.compile({ checkpointer: new MemorySaver(), ...options });
}

/** A chat whose verbs give the state once it rests. `answer` and `decline` act on the first question. */
export function chatWith(graph, options = {}, chatOptions = {}) {
  const chat = openChat({ agent: langGraphAgent(graph, { name: "graph", ...options }), ...chatOptions });
  const first = () => chat.getState().pending[0].id;
  const settle = (verb) => async (argument?) => {
    expect(await verb(argument)).not.toEqual(expect.objectContaining({ ok: false }));
    return chat.settled();
  };
  return {
    chat,
    send: settle((text = "Go") => chat.send(text)),
    answer: settle((value) => chat.answer(first(), value)),
    decline: settle((feedback) => chat.decline(first(), feedback)),
    cancel: settle(() => chat.cancel()),
    retry: settle(() => chat.retry()),
  };
}
