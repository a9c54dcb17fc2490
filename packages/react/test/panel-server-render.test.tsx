import { createChat } from "askback";
import {
  AgentPanel,
  Modal,
  QuestionCard,
  QuestionInbox,
  useAgent,
  useAskUser,
  useAttention,
  useChats,
  useInbox,
} from "askback/react";
import { renderToString } from "react-dom/server";
import { expect, test, vi } from "vitest";

test("every hook renders on a server, with no request and no browser", () => {
  const fetch = vi.fn();
  function Page() {
    const chat = useAgent({ api: "/api", chatId: "a", fetch });
    useChats({ api: "/api", fetch });
    useAttention(chat.pending, { notification: true });
    return (
      <>
        <AgentPanel chat={chat} />
        <AgentPanel chat={useAskUser()} />
        <QuestionInbox inbox={useInbox({ api: "/api", fetch })} />
      </>
    );
  }
  expect(renderToString(<Page />).match(/Loading…/g)).toHaveLength(3);
  expect(fetch).not.toHaveBeenCalled();
});

test("a server's render reads no clock and no random number, as Next.js demands when it prerenders", () => {
  const base = { id: "q", text: "**Go?**", agentPath: [], askedAt: 0, expiresAt: 5e12, status: "pending" };
  const questions = [
    { kind: "ask", choices: [], multiple: false, allowFreeform: true },
    { kind: "form", schema: { type: "object", properties: { at: { type: "string", format: "date-time" } } } },
    { kind: "checkpoint", reason: "time", toolCalls: 1, activeMs: 1 },
    { kind: "approval", tool: "pay", input: {}, editable: true, interrupted: false },
    { kind: "review", title: "Plan" },
  ].flatMap((kind) => [
    { ...base, ...kind },
    { ...base, ...kind, status: "timed_out", closedAt: 1 },
  ]);
  function Page() {
    return (
      <>
        <AgentPanel chat={useAgent({ api: "/api", chatId: "a" })} />
        <AgentPanel chat={useAgent({ chat: createChat({ id: "b" }) })} />
        <Modal chat={useAskUser()} />
        <QuestionInbox inbox={useInbox({ api: "/api" })} />
        {questions.map((question, index) => (
          <QuestionCard key={index} question={question} />
        ))}
      </>
    );
  }
  const unstable = [vi.spyOn(Date, "now"), vi.spyOn(Math, "random"), vi.spyOn(crypto, "getRandomValues")];
  const html = renderToString(<Page />);
  const calls = unstable.map((spy) => spy.mock.calls.length);
  vi.restoreAllMocks();
  expect(html.match(/data-askback="question"/g)).toHaveLength(10);
  expect(calls).toEqual([0, 0, 0]);
});

test("useAgent with no chat says what to pass", () => {
  function Page() {
    return useAgent({ api: "/api" }).status;
  }
  expect(() => renderToString(<Page />)).toThrow("Pass { api, chatId }, or { chat }");
});
