import { context, SpanKind, SpanStatusCode } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { chain } from "askback";
import { expect, onTestFinished, test } from "vitest";
import { agentWith, answer, ask, call, calls, openChat, spyTool, start, strictModel } from "../support/chats";

test("spans nest, follow the GenAI conventions, hold no content, and are not repeated by a replay", async () => {
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  onTestFinished(() => context.disable());
  const exporter = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const failure = Object.assign(new Error("private"), { code: "no_disk" });
  const tools = { save: spyTool({ execute: () => Promise.reject(failure) }) };
  const usage = { inputTokens: 7, outputTokens: 2 };
  const model = strictModel([
    calls(call("save", { note: "private" })),
    calls(ask("private?")),
    { text: "private", usage },
  ]);
  const agent = chain({ name: "desk", sequence: [agentWith(model, { tools })] });
  const chat = openChat({ agent, tracer: provider.getTracer("test") });

  async function takeSpans() {
    await provider.forceFlush();
    const spans = exporter.getFinishedSpans();
    exporter.reset();
    const nameOf = (id) => spans.find((span) => span.spanContext().spanId === id)?.name ?? "-";
    return {
      spans,
      tree: spans.map((span) => `${nameOf(span.parentSpanContext?.spanId)} > ${span.name}`).sort(),
    };
  }
  const agents = ["- > invoke_agent desk", "invoke_agent desk > invoke_agent assistant"];
  const within = (...names) => [...agents, ...names.map((name) => `invoke_agent assistant > ${name}`)].sort();

  const [question] = await start(chat, "private");
  const first = await takeSpans();
  expect(first.tree).toEqual(within("chat", "chat", "execute_tool save"));
  expect(first.spans.find(({ name }) => name === "execute_tool save")).toMatchObject({
    status: { code: SpanStatusCode.ERROR },
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "save",
      "error.type": "no_disk",
    },
  });

  await answer(chat, question, "private");
  const second = await takeSpans();
  expect(second.tree).toEqual(within("chat"));
  expect(second.spans[0]).toMatchObject({
    kind: SpanKind.CLIENT,
    attributes: {
      "gen_ai.conversation.id": "chat",
      "gen_ai.usage.input_tokens": 7,
      "gen_ai.usage.output_tokens": 2,
    },
  });
  const exported = [...first.spans, ...second.spans].map(({ attributes, events, status }) => [
    attributes,
    events,
    status,
  ]);
  expect(JSON.stringify(exported)).not.toContain("private");
});
