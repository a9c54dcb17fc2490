import { defineAgent } from "askback";
import { byTopic } from "./any-task";
import { understand } from "./choose";
import { answerIn, call, type Play } from "./script";
import type { Scenario } from "./types";

const TIME = { question: "Which time suits you?", choices: ["18:30", "19:45", "21:00"] };

const play: Play = function* () {
  const lead = "I can hold a table for 30 seconds. Answer, ask for more time, or let it run out.";
  const result = yield* call(lead, "ask_user", TIME);
  const time = yield* understand(answerIn(result), TIME);
  if (time)
    return `Your table is down for **${time}**. This is a demonstration, so no restaurant expects you.`;
  return result.includes("timed out")
    ? "No answer came in time, so I let the table go. Silence is never taken as a yes."
    : "No time was picked, so I let the table go.";
};

export const timeout: Scenario = (modelFor) =>
  defineAgent({
    name: "timeout",
    title: "Booking assistant",
    instructions:
      "Pretend to book tables. Ask for the time, with three choices. With no answer, book nothing and say so.",
    model: modelFor(byTopic([/table/i, play])),
    humanInput: true,
    askUserTimeoutMs: 30_000,
  });
