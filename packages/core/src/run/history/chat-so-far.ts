import { sizeOf } from "../../json";
import type { ChatLog } from "../../log/chat-log";
import type { Ledger, Run } from "../../log/ledger";
import { trimmedPath, turnPath } from "../../log/paths";
import type { ModelMessage } from "../../models/types";
import { recap } from "./recap";
import { followUpText, messagesOf, turnAt } from "./turns";

/** In characters. It is several times what any model takes, and keeps a huge chat from filling a server's memory. */
const MOST_READ = 16_000_000;

export interface ChatSoFarOptions {
  /** A run of a plain agent is given turn by turn. Any other run is one reply, which tells of its questions too. */
  withToolCalls: boolean;
  /** The oldest runs are left out, unread, once the tokens of the others would pass this. */
  maxTokens?: number;
  tokensOf(exchange: ModelMessage[]): number;
}

export interface ChatSoFar {
  messages: ModelMessage[];
  /** Older runs were left out. */
  isPartial: boolean;
  /** The run before this one was not given everything either. */
  wasTrimmedBefore?: boolean;
}

/** The runs before `current`, for every kind of agent. */
export async function chatSoFar(log: ChatLog, current: Run, options: ChatSoFarOptions): Promise<ChatSoFar> {
  const exchanges: ModelMessage[][] = [];
  let wasTrimmedBefore: boolean | undefined;
  const result = (isPartial: boolean) => ({
    messages: exchanges.reverse().flat(),
    isPartial,
    wasTrimmedBefore,
  });
  const { withToolCalls, maxTokens = Infinity, tokensOf } = options;
  let size = 0;
  let tokens = 0;
  for await (const ofPart of exchangesByPart(log, current, withToolCalls)) {
    for (const { run, exchange } of ofPart.reverse()) {
      wasTrimmedBefore ??= run.steps.has(trimmedPath(""));
      size += sizeOf(exchange);
      if (maxTokens !== Infinity) tokens += tokensOf(exchange);
      if (size > MOST_READ || tokens > maxTokens) return result(true);
      exchanges.push(exchange);
    }
  }
  return result(false);
}

/** The newest part first. */
async function* exchangesByPart(log: ChatLog, current: Run, withToolCalls: boolean) {
  const exchangesOf = (ledger: Ledger) =>
    ledger.runs
      .filter((run) => run !== current)
      .map((run) => ({ run, exchange: exchangeOf(ledger, run, withToolCalls) }));
  // Taken together with the active part, since the log may be cut again while the archive is read.
  const archive = log.archive();
  yield exchangesOf(log.ledger);
  for await (const { ledger } of archive.newestFirst()) yield exchangesOf(ledger);
}

function exchangeOf(ledger: Ledger, run: Run, withToolCalls: boolean): ModelMessage[] {
  const request: ModelMessage = { role: "user", text: followUpText(ledger, run) ?? run.input };
  if (withToolCalls && isPlainAgents(run)) return [request, ...turnByTurn(ledger, run)];
  const text = recap(run);
  return text.trim() ? [request, { role: "assistant", text, toolCalls: [] }] : [request];
}

/** A run that ended before its first step counts too, since there is nothing to tell of it. */
function isPlainAgents(run: Run): boolean {
  const endedAtOnce = run.steps.size === 0 && run.result?.status !== "completed";
  return endedAtOnce || run.background !== undefined || run.steps.has(turnPath("", 0));
}

function turnByTurn(ledger: Ledger, run: Run): ModelMessage[] {
  const messages: ModelMessage[] = [];
  // The turn after the last has no reply, but the person may have said something before it.
  for (let turn = 0; ; turn++) {
    messages.push(...messagesOf({ ledger, run, path: "" }, turn));
    if (!turnAt(run, turnPath("", turn))) return messages;
  }
}
