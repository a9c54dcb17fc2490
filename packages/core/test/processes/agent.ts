import { nextTurn } from "#core/timers";
import { defineAgent, tool } from "askback";
import { scriptedModel } from "askback/testing";
import * as z from "zod";

const HOUR = 3_600_000;
const TWO_PEOPLE = {
  assignee: { group: "managers" },
  approvals: 2,
  remindAfterMs: HOUR,
  escalate: { afterMs: 2 * HOUR, to: { group: "directors" } },
};

/**
 * The agent of the test servers, on a scripted model. A message names the calls to make, one a step, such as
 * "lookup ask_user pay". `probe` reports what happens, and lets a test hold or end the process there.
 */
export function createAgent(probe) {
  const inputs = { ask_user: { question: "Which account?", choices: ["Cash", "Card"] } };
  const script = scriptedModel(({ messages }) => {
    const start = messages.findLastIndex(({ role }) => role === "user");
    const calls = messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id));
    const results = messages.filter(({ role }) => role === "tool");
    if (calls.join() !== results.map(({ callId }) => callId).join()) return new Error("Invalid history");

    if (messages[start].text.includes("waited for approval"))
      return { text: `Told: ${messages[start].text}` };

    const done = messages.slice(start).filter(({ role }) => role === "tool");
    const [name, ms] = messages[start].text.split(" ")[done.length]?.split(":") ?? [];
    if (!name) return { text: `Done: ${done.map(({ text }) => text).join(" | ")}` };
    return { text: `Next: ${name}`, toolCalls: [{ name, input: inputs[name] ?? { ms: ms && Number(ms) } }] };
  });

  const effect = (name, options = {}) =>
    tool({
      description: name,
      input: z.object({ ms: z.number().optional() }),
      async execute(_input, { chatId, callId, approvedBy }) {
        probe.record({ what: `${name} started`, chatId, callId, approvedBy });
        await probe.reach(`${name}: before its effect`, { chatId });
        probe.record({ what: `${name} happened`, chatId, callId });
        await probe.reach(`${name}: after its effect`, { chatId });
        return `${name} ok`;
      },
      ...options,
    });

  return defineAgent({
    name: "clerk",
    instructions: "Follow the script.",
    humanInput: true,
    model: {
      async generate(request, { signal, onText }) {
        const reply = await script.generate(request, { signal, onText() {} });
        onText(reply.text.slice(0, 4));
        // A reply that comes in one piece is one write, and a kill could never fall in the middle of it.
        await nextTurn().then(nextTurn);
        await probe.reach("streaming");
        onText(reply.text.slice(4));
        return reply;
      },
    },
    tools: {
      lookup: effect("lookup", { readOnly: true }),
      email: effect("email"),
      pay: effect("pay", { needsApproval: ({ ms }) => ({ timeoutMs: ms }) }),
      refund: effect("refund", { needsApproval: TWO_PEOPLE }),
      refundLater: effect("refundLater", { needsApproval: { ...TWO_PEOPLE, background: true } }),
      confirm: tool({
        description: "Asks from inside a tool.",
        input: z.object({}),
        execute: async (_input, { ask }) => (await ask("Sure?")).status,
      }),
    },
  });
}
