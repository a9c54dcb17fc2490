import { trace } from "@opentelemetry/api";
import { expectTypeOf } from "vitest";
import * as z from "zod";
import {
  agentTool,
  connectChat,
  createChat,
  defineAgent,
  externalAgent,
  tool,
  workflow,
  type Agent,
  type AnswerResult,
  type ApprovalOptions,
  type Channel,
  type Chat,
  type Model,
  type Question,
  type QuestionKind,
  type QuestionStatus,
  type RunInfo,
  type Tool,
  type ToolContext,
  type ToolItem,
} from "askback";

// Never run: `npm run check:types` compiles it.

declare const model: Model;
declare const specialist: Agent;

/** What a program written against the first release may have made by hand. */
export function firstRelease(
  old: Omit<Chat, "withdraw">,
  ask: ToolContext["ask"],
  question: Question<"ask">,
) {
  const chat: Chat = old;
  const info: RunInfo = { chatId: "c" };
  const context: ToolContext = { ...info, signal: AbortSignal.abort(), callId: "1", ask, progress() {} };
  const channel: Channel = { name: "audit", deliver: async () => {} };
  const handMade: Model = {
    generate: async (_, { onText }) => (onText("Hi"), { text: "Hi", toolCalls: [] }),
  };
  void handMade.generate(
    { instructions: "", messages: [], tools: [] },
    { signal: context.signal, onText() {} },
  );
  const options: ApprovalOptions = {
    text: "Pay?",
    assignee: { group: "managers" },
    timeoutMs: null,
    editable: false,
  };

  // A test of an app calls a tool with a context of its own.
  const pay: Tool<{ n: number }> = tool<{ n: number }>({
    description: "",
    input: z.object({ n: z.number() }),
    needsApproval: options,
    execute: ({ n }) => n,
  });
  tool(pay).execute({ n: 1 }, context);
  void ask(question);
  return {
    chat,
    channel,
    agent: defineAgent({ name: "a", instructions: "", model: handMade, tools: { pay } }),
  };
}

export function valuesThatProgramsSwitchOn() {
  expectTypeOf<QuestionKind>().toEqualTypeOf<"ask" | "form" | "checkpoint" | "approval" | "review">();
  expectTypeOf<QuestionStatus>().toEqualTypeOf<
    "pending" | "answered" | "declined" | "timed_out" | "superseded" | "cancelled"
  >();
  expectTypeOf<ToolItem["status"]>().toEqualTypeOf<
    "running" | "done" | "failed" | "skipped" | "interrupted"
  >();
}

export function whatAskbackAlwaysSupplies() {
  expectTypeOf(createChat().withdraw("id")).toEqualTypeOf<Promise<AnswerResult>>();
  expectTypeOf(connectChat({ api: "/", chatId: "c" }).withdraw("id")).toEqualTypeOf<Promise<AnswerResult>>();
  return tool({
    description: "",
    input: z.object({ key: z.string(), days: z.number().default(3) }),
    needsApproval: ({ days }) => days > 3 && { approvals: 2, assignee: { group: "managers" } },
    execute(input, { reveal, approvedBy }) {
      expectTypeOf(input).toEqualTypeOf<{ key: string; days: number }>();
      expectTypeOf(approvedBy).toEqualTypeOf<string[]>();
      expectTypeOf(reveal(input.key)).toEqualTypeOf<Promise<string>>();
    },
  });
}

export function productionOptions() {
  createChat({ tracer: trace.getTracer("app") });
  defineAgent({
    name: "a",
    instructions: "",
    model: async () => model,
    tools: async () => ({}),
    history: {},
  });
}

export function agents() {
  const plain = agentTool(specialist, {
    description: "",
    needsApproval: ({ request }) => request.includes("delete"),
  });
  const typed = agentTool(specialist, {
    description: "",
    input: z.object({ n: z.number() }),
    needsApproval: ({ n }) => n > 1,
  });
  defineAgent({ name: "a", instructions: "", model, tools: { plain, typed } });
  // @ts-expect-error An agent is no tool until agentTool makes it one.
  defineAgent({ name: "a", instructions: "", model, tools: { specialist } });

  externalAgent<{ turns: number }, string>({
    name: "outside",
    turn({ state, answers }) {
      expectTypeOf(state).toEqualTypeOf<{ turns: number } | undefined>();
      expectTypeOf(answers[0]?.data).toEqualTypeOf<string | undefined>();
      return { state: { turns: 1 }, interrupts: [{ id: "a", data: "mine", question: "Name?" }] };
    },
  });
  // @ts-expect-error An interrupt needs a question or askUser.
  externalAgent({ name: "outside", turn: () => ({ interrupts: [{ id: "a" }] }) });

  workflow({
    name: "w",
    async execute(_, { ask, step }) {
      const seats = await ask("seats", { text: "?", schema: z.object({ n: z.number() }) });
      if (seats.status === "answered") expectTypeOf(seats.answer.n).toEqualTypeOf<number>();
      expectTypeOf(await step("count", async () => 1)).toEqualTypeOf<number>();
    },
  });
}
