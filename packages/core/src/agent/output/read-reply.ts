import { randomId } from "../../id";
import { isRecord, nestsDeeperThan, parseJson } from "../../json";
import { MOST_DEPTH } from "../../limits";
import type { Call } from "../../log/shapes";
import type { ModelReply, ModelTool } from "../../models/types";
import type { Reply } from "../../run/steps";
import { readAskUser } from "../ask-user/read";
import { askUserTool } from "../ask-user/tool";
import { findCallMarkup } from "./call-markup";
import { withoutThinking } from "./thinking";

type AskLimits = Parameters<typeof readAskUser>[1];

const CUT_OFF =
  "The call was cut off at the token limit, so it is not a whole JSON object. Send a shorter one.";

/** Turns what any model sent into the turn that is recorded. */
export function readReply(reply: ModelReply, offered: ModelTool[], limits: AskLimits): Reply {
  const { usage, truncated, providerData } = reply;
  const names = offered.map(({ name }) => name);
  const text = withoutThinking(reply.text);
  const calls = reply.toolCalls.map((sent) => {
    const call = readCall(sent, names.includes(askUserTool.name), limits);
    const wasCutOff = truncated && call.fault && parseJson(sent.arguments) === undefined;
    return wasCutOff ? { ...call, fault: CUT_OFF } : call;
  });

  // Markup is never run: a model also writes it when it only quotes, and nothing tells the two apart.
  const markup = findCallMarkup(text, names);
  const shownText = markup ? text.slice(0, markup.at).trimEnd() : text;
  const correction =
    markup && !calls.length
      ? `Nothing was run: you wrote the call to ${markup.tool} as text. Make it as a real tool call, or reply without it.`
      : undefined;
  return { turn: { text, calls, providerData, correction }, shownText, usage, truncated };
}

function readCall(sent: ModelReply["toolCalls"][number], mayAsk: boolean, limits: AskLimits): Call {
  const { name, providerData } = sent;
  const given = sent.arguments.trim() || "{}";
  const parsed = parseJson(given);
  const isTooDeep = nestsDeeperThan(parsed, MOST_DEPTH);
  const isObject = isRecord(parsed) && !isTooDeep;
  // Providers check the names in a history too, so a made-up one must not poison every later request.
  const safeName = name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
  const call: Call = { id: randomId(9), name: safeName, arguments: isObject ? given : "{}", providerData };

  const asks = mayAsk && name === askUserTool.name;
  if (asks) call.asks = true;
  if (isTooDeep)
    return { ...call, fault: `The arguments nest more than ${MOST_DEPTH} deep. Send flatter ones.` };
  if (asks) {
    const read = readAskUser(given, limits);
    return "error" in read ? { ...call, fault: read.error } : { ...call, questions: read.questions };
  }
  if (safeName !== name)
    return { ...call, fault: `There is no tool named ${JSON.stringify(name.slice(0, 80))}.` };
  return isObject
    ? call
    : { ...call, fault: "The arguments are not a whole JSON object. Send the call again." };
}
