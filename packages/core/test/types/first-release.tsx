import { createRef } from "react";
import { vi } from "vitest";
import * as z from "zod";
import * as askback from "askback";
import { copilotOptions, type CopilotOptions } from "askback/copilot";
import { postgresStore } from "askback/postgres";
import * as react from "askback/react";
import { createAgentServer, type AgentServer, type ServerLimits, type ServerOptions } from "askback/server";

// Programs that compile against the first release, one for each part of the API that has changed since. They must
// compile for good, so use nothing newer here. Never run: `npm run check:types` compiles it.

declare const model: askback.Model;
declare const agent: askback.Agent;
declare const local: askback.LocalChat;
declare const question: askback.Question;
declare const closed: askback.ClosedQuestion<"ask">;
declare const state: askback.ChatState;
declare const serverOptions: ServerOptions;
declare const verbs: Pick<
  askback.Chat,
  | "send"
  | "run"
  | "settled"
  | "answer"
  | "decline"
  | "extend"
  | "pause"
  | "resume"
  | "cancel"
  | "retry"
  | "switchAgent"
>;

export async function answers() {
  let picked = await local.ask({ text: "Size?", choices: ["S", "M"], allowFreeform: false });
  if (picked.status === "answered" && picked.answer === "Other") picked = await local.ask("Which?");
  if (picked.status !== "answered") return [];

  const all = [picked.answer].flat();
  all.push("L");
  const many = await local.ask({ text: "Toppings?", choices: ["Ham"], multiple: true });
  const form = await local.ask({ text: "You?", schema: z.object({ name: z.string(), age: z.int() }) });
  return [
    all,
    Array.isArray(picked.answer) ? picked.answer.join() : picked.answer.trim(),
    Array.isArray(many.answer) ? many.answer : [many.answer],
    many.answer as string[],
    form.answer?.name as string,
    Number(form.answer?.age),
  ];
}

export function handMadeAsk() {
  const cast = (async () => closed) as askback.Ask;
  const mocked: askback.Ask = vi.fn().mockResolvedValue(closed);
  const logged: askback.Ask = async (input, options) => {
    const result = await local.ask(input, options);
    console.log(result.status, result.answer);
    return result;
  };
  return [cast, mocked, logged];
}

export function handMadeChats() {
  const { getState, getConnection, subscribe, on, close, ask } = local;
  const chat: askback.Chat = { ...verbs, getState, getConnection, subscribe, on, close };
  const withAsk: askback.LocalChat = { ...chat, ask, onAskUser: undefined };
  const result: react.UseAgentResult = { ...state, ...verbs, question, connection: "open", error: undefined };
  return [
    react.useAgent({ chat }),
    withAsk,
    result,
    <react.AgentPanel chat={result} />,
    <react.Modal chat={result} />,
  ];
}

export function mockedFunctions(chat: askback.Chat, result: react.UseAgentResult) {
  vi.mocked(react.useAgent).mockReturnValue(result);
  vi.mocked(askback.connectChat).mockReturnValue(chat);
  vi.mocked(askback.createChat).mockReturnValue(local);
}

export function tools(context: askback.ToolContext) {
  const input = z.object({ n: z.number() });
  const approval: askback.ApprovalOptions = { text: "Pay?", assignee: { user: "ann" }, timeoutMs: null };
  const inferred = askback.tool({
    description: "",
    input,
    needsApproval: ({ n }) => n > 1,
    execute: ({ n }) => n,
  });
  const explicit = askback.tool<{ n: number }>({
    description: "",
    input,
    needsApproval: approval,
    execute() {},
  });
  const counting = { description: "", input, runs: 0, execute: () => "done" };
  const all: Record<string, askback.Tool> = { inferred, explicit, counting };
  const audited = <Input,>(given: askback.Tool<Input>): askback.Tool<Input> =>
    askback.tool({ ...given, execute: (value, toolContext) => given.execute(value, toolContext) });
  return [all, audited(inferred), inferred.execute({ n: 1 }, context)];
}

export function agents(options: askback.AgentOptions, run: askback.RunInfo) {
  void options.model.generate(
    { instructions: "", messages: [], tools: [] },
    { signal: AbortSignal.abort(), onText() {} },
  );
  const { plan } = run.context as { plan: string };
  const user: askback.User = { id: "ann", groups: [], context: { plan } };
  const chatOptions: askback.ChatOptions = { agent, context: user.context };
  return [
    askback.createChat(chatOptions),
    [options].map(askback.defineAgent),
    askback.defineAgent({ ...options, tools: { ...options.tools } }),
    askback.router({ name: "router", model, agents: [agent] }),
    askback.orchestrator({ name: "planner", model, agents: [agent] }),
    askback.workflow({
      name: "publish",
      async execute(_, { ask, confirm }) {
        const tone = await ask("tone", {
          text: "Tone?",
          assignee: { group: "editors" },
          choices: [{ label: "Dry" }],
        });
        await confirm("go", `In ${tone.answer ?? "any"}?`, {
          title: "Go",
          assignee: { user: "ann" },
          timeoutMs: null,
        });
      },
    }),
  ];
}

export function servers() {
  const limits: ServerLimits = {
    leaseMs: 1,
    closeMs: 1,
    choices: 1,
    fields: 1,
    queuedMessages: 1,
    tickMs: null,
    bodyBytes: 1,
    idLength: 1,
    depth: 1,
    requestsPerMinute: 1,
    streamsPerUser: 1,
  };
  const server: AgentServer = createAgentServer({
    ...serverOptions,
    store: postgresStore("postgres://"),
    limits,
  });
  const wrapped: AgentServer = { ...server, POST: (request) => server.fetch(request) };
  const chat: askback.LocalChat = server.chat({ userId: "ann", chatId: "c", groups: [], context: {} });
  const copilot: CopilotOptions = copilotOptions(chat);
  return [wrapped, limits.bodyBytes * 2, copilot];
}

export function components(chat: react.UseAgentResult) {
  const props: react.QuestionProps = {
    question,
    onAnswer: chat.answer,
    onDecline: chat.decline,
    onSend: chat.send,
  };
  const card: react.CardProps = { ...props, className: "card", children: "More" };
  const panel: react.AgentPanelProps = {
    chat,
    empty: "Hello",
    onOpenQuestion() {},
    renderQuestion: () => undefined,
  };
  return (
    <react.AskbackProvider locale="de" dir="ltr" inputGuardMs={0}>
      <react.AgentPanel {...panel} ref={createRef<HTMLDivElement>()} />
      <react.ApprovalCard {...card} />
      <react.AskUserCard {...card} />
      <react.PauseCheckpoint {...card} />
      <react.PlanReview {...card} />
      <react.Modal chat={chat}>More</react.Modal>
    </react.AskbackProvider>
  );
}

export const labels: react.Labels = {
  choose: "Auswählen",
  required: "Pflichtfeld",
  yes: "Ja",
  no: "Nein",
  approvalText: ({ text, tool }: { text: string; tool: string }) => `${tool}: ${text}`,
  issue: ({ message }) => message,
  notice: ({ code, text }) => (code === "stopped" ? "Angehalten." : text),
};
