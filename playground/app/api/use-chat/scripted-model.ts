import { generateId, simulateReadableStream, type LanguageModel } from "ai";

type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;
type Prompt = Parameters<Model["doStream"]>[0]["prompt"];
type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

interface Reply {
  text: string;
  call?: { toolName: string; input: object };
}

const ANSWERED = "User answered: ";
const ASK: Reply = {
  text: "Let's order a pizza.",
  call: {
    toolName: "ask_user",
    input: {
      question: "Which topping would you like?",
      choices: [
        { label: "Margherita", description: "Tomato, mozzarella and basil", recommended: true },
        { label: "Funghi", description: "Mushrooms and thyme" },
        { label: "Diavola", description: "Hot salami" },
      ],
    },
  },
};

function replyTo(prompt: Prompt): Reply {
  const last = prompt.at(-1);
  if (last?.role !== "tool") {
    const typedInstead = prompt.at(-2)?.role === "tool";
    return typedInstead
      ? { text: "You typed instead, so I ordered nothing. Write again to start over." }
      : ASK;
  }
  const output = last.content.findLast((part) => part.type === "tool-result")?.output;
  const result = output?.type === "text" ? output.value : "";
  if (result.startsWith(ANSWERED)) {
    const input = { topping: result.slice(ANSWERED.length), euros: 12 };
    return { text: "That costs 12 euros.", call: { toolName: "order_pizza", input } };
  }
  return {
    text: result.startsWith("Ordered") ? "Your pizza is on its way." : "All right, I ordered nothing.",
  };
}

function partsOf({ text, call }: Reply): StreamPart[] {
  const words = text.split(/(?<= )/).map((delta) => ({ type: "text-delta" as const, id: "text", delta }));
  const parts: StreamPart[] = [
    { type: "text-start", id: "text" },
    ...words,
    { type: "text-end", id: "text" },
  ];
  if (call) {
    const { toolName, input } = call;
    parts.push({ type: "tool-call", toolCallId: generateId(), toolName, input: JSON.stringify(input) });
  }
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  };
  return [
    ...parts,
    { type: "finish", finishReason: { unified: call ? "tool-calls" : "stop", raw: undefined }, usage },
  ];
}

/** Follows a fixed script, so that the page works with no key. */
export const scriptedModel: Model = {
  specificationVersion: "v3",
  provider: "playground",
  modelId: "scripted",
  supportedUrls: {},
  doGenerate: () => Promise.reject(new Error("The scripted model only streams.")),
  doStream: async ({ prompt }) => ({
    stream: simulateReadableStream({ chunks: partsOf(replyTo(prompt)), chunkDelayInMs: 30 }),
  }),
};
