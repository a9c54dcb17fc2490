import { Agent, Runner, tool } from "@openai/agents";
import { openaiAgent } from "askback/openai-agents";
import * as z from "zod";
import { byTopic } from "../scenarios/any-task";
import { choose } from "../scenarios/choose";
import { call, type Play } from "../scenarios/script";
import type { Scenario } from "../scenarios/types";
import { asSdkModel } from "./agents-sdk-model";

// An agent of the OpenAI Agents SDK. It is here and not in scenarios/, because it does not run in a browser.

const PAUSED = "Paused.";

const pause = tool({
  name: "pause_subscription",
  description: "Pauses the customer's subscription.",
  parameters: z.object({ length: z.string() }),
  needsApproval: true,
  execute: () => PAUSED,
});

const play: Play = function* () {
  const question = { question: "For how long?", choices: ["One month", "Three months"] };
  const length = yield* choose("I run on the OpenAI Agents SDK, and ask with the same cards.", question);
  if (!length) return "No length was picked, so your subscription goes on.";
  const result = yield* call("That needs your approval.", "pause_subscription", { length });
  return result === PAUSED
    ? `Your subscription is paused for **${length.toLowerCase()}**. This is a demonstration, so nothing has changed.`
    : "It was not approved, so your subscription goes on.";
};

export const subscription: Scenario = (modelFor) => {
  const agent = new Agent({
    name: "subscription",
    instructions: "Pretend to manage subscriptions. Ask how long a pause should last before you start one.",
    model: asSdkModel(modelFor(byTopic([/subscription/i, play]))),
    tools: [pause],
  });
  // Otherwise the SDK sends its traces to OpenAI.
  return openaiAgent(agent, {
    title: "Subscription assistant",
    runner: new Runner({ tracingDisabled: true }),
  });
};
