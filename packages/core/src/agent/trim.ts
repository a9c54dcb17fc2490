import { shortenedPath, trimmedPath } from "../log/paths";
import type { ModelMessage, ModelRequest, ModelTool } from "../models/types";
import type { ChatSoFar, Steps } from "../run/steps";

/** A request in its parts. */
export interface Conversation {
  instructions: string;
  tools: ModelTool[];
  /** The runs before this one. */
  earlier: ChatSoFar;
  /** This run's message, then its turns. */
  current: ModelMessage[];
}

interface Trimmed {
  request: ModelRequest;
  isEarlierTrimmed?: boolean;
  isCurrentTrimmed?: boolean;
}

export const LEFT_OUT =
  "Older messages of this chat were left out, because it is too long. If you need something from them, say so.";
const CUT = "\n[The rest of this result was cut, because it is too long. Ask for less at a time.]";

/** A cut result keeps at least this much, so that the model can tell what it was. */
const LEAST_RESULT_TOKENS = 50;

/** The most of a request's room that one older result may take, so that it does not crowd out everything around it. */
const OLDER_RESULT_SHARE = 1 / 4;

/**
 * The room is what the instructions, the tools and the run's message leave of a request. It is not known yet when the
 * chat is read, so it is guessed low: that reads a few exchanges too many, rather than too few.
 */
const GUESSED_ROOM_SHARE = 1 / 4;

/** An estimate, since each model has its own tokenizer. It errs on the high side for English. */
function tokensOfText(text: string): number {
  const beyondAscii = text.replace(/[\0-\x7f]+/g, "").length;
  return (text.length - beyondAscii) / 3.5 + beyondAscii;
}

export function tokensOfMessages(messages: ModelMessage[]): number {
  let tokens = 0;
  for (const message of messages) {
    const calls = message.role === "assistant" ? message.toolCalls : [];
    tokens += 4 + tokensOfText(message.text + calls.map((call) => call.name + call.arguments).join(""));
  }
  return tokens;
}

export function tokensOf({ instructions, tools, messages }: ModelRequest): number {
  return tokensOfText(instructions + JSON.stringify(tools)) + tokensOfMessages(messages);
}

/** About the fewest tokens that an older exchange can be cut to in a request of this size. */
export function tokensOnceCut(exchange: ModelMessage[], maxTokens: number): number {
  return tokensOfMessages(cutResults(exchange, maxTokens * GUESSED_ROOM_SHARE * OLDER_RESULT_SHARE));
}

/** Tells the person that earlier runs were left out or cut, unless the last run did: that is no news. */
export async function noteEarlierTrimmed(steps: Steps, { wasTrimmedBefore }: ChatSoFar): Promise<void> {
  const text = "This chat is longer than the model can read, so it is given only part of it.";
  const notice = { type: "notice", code: "history_trimmed", text } as const;
  // Either way the step is recorded, for the next run to see.
  await steps.show(trimmedPath(steps.path), wasTrimmedBefore ? undefined : notice);
}

/** Tells the person, once for each agent in a run, that the run's own steps were left out or cut. */
export async function noteCurrentTrimmed(steps: Steps): Promise<void> {
  const text = "This work is longer than the model can read, so it was given only part of it.";
  await steps.show(shortenedPath(steps.path), { type: "notice", code: "history_trimmed", text });
}

/**
 * Keeps the run's message and its last turn, then as much of the rest as fits, newest first. An exchange or a turn
 * goes whole, so that every call keeps its result.
 */
export function trimToFit(conversation: Conversation, maxTokens: number): Trimmed {
  const { instructions, tools, earlier, current } = conversation;
  const whole = { instructions, tools, messages: [...earlier.messages, ...current] };
  const isWhole = !earlier.isPartial && (maxTokens === Infinity || tokensOf(whole) <= maxTokens);
  if (isWhole) return { request: whole };

  const told = `${instructions}\n\n${LEFT_OUT}`;
  const [opening = [], ...turns] = splitBefore(current, "assistant");
  let room = maxTokens - tokensOf({ instructions: told, tools, messages: opening });
  const olderResultTokens = room * OLDER_RESULT_SHARE;
  const lastTurn = cutToShare(turns.pop() ?? [], room);
  room -= tokensOfMessages(lastTurn);

  const exchanges = splitBefore(earlier.messages, "user");
  const kept: ModelMessage[][] = [];
  for (const piece of [...exchanges, ...turns].reverse()) {
    const shortened = cutResults(piece, olderResultTokens);
    room -= tokensOfMessages(shortened);
    if (room < 0) break;
    kept.push(shortened);
  }
  const isAllKept = !earlier.isPartial && kept.length === exchanges.length + turns.length;
  const keptTurns = kept.slice(0, turns.length).reverse();
  const keptExchanges = kept.slice(turns.length).reverse();
  const messages = [...keptExchanges.flat(), ...opening, ...keptTurns.flat(), ...lastTurn];
  const sent = new Set(messages);
  const isMissing = (message: ModelMessage) => !sent.has(message);
  return {
    request: { instructions: isAllKept ? instructions : told, tools, messages },
    isEarlierTrimmed: earlier.isPartial || earlier.messages.some(isMissing),
    isCurrentTrimmed: current.some(isMissing),
  };
}

/** Starts a new piece at each message of this role. */
function splitBefore(messages: ModelMessage[], role: ModelMessage["role"]): ModelMessage[][] {
  const pieces: ModelMessage[][] = [];
  for (const message of messages) {
    const last = pieces.at(-1);
    if (last && message.role !== role) last.push(message);
    else pieces.push([message]);
  }
  return pieces;
}

/** If a turn does not fit, its results share half the room, which leaves some for what came before. */
function cutToShare(turn: ModelMessage[], room: number): ModelMessage[] {
  if (tokensOfMessages(turn) <= room) return turn;
  const results = turn.filter(({ role }) => role === "tool");
  const fixedTokens = tokensOfMessages(turn) - tokensOfMessages(results);
  return cutResults(turn, (room - fixedTokens) / 2 / results.length);
}

function cutResults(messages: ModelMessage[], mostTokens: number): ModelMessage[] {
  const limit = Math.max(mostTokens, LEAST_RESULT_TOKENS);
  return messages.map((message) => {
    const tokens = message.role === "tool" ? tokensOfText(message.text) : 0;
    if (tokens <= limit) return message;
    return {
      ...message,
      text: message.text.slice(0, Math.floor((message.text.length * limit) / tokens)) + CUT,
    };
  });
}
