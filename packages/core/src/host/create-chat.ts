import { randomId } from "../id";
import { CHAT_LIMITS, withDefaults, type ChatLimits } from "../limits";
import type { Agent, AppContext } from "../protocol/agent";
import type { Complete, LocalChat } from "../protocol/types";
import type { OnAskUser } from "../question/types";
import { checkAgents } from "../run/definition";
import { DEFAULT_TIMEOUTS } from "../run/runtime";
import { memoryStore } from "../stores/memory";
import { driverOf, type Store } from "../stores/types";
import { Host, type SharedOptions } from "./host";
import { createLocalChat } from "./local-chat";

export interface ChatOptions extends SharedOptions {
  agent?: Agent;
  /** The chat starts with the first, or with `agent` where both are given. */
  agents?: readonly Agent[];
  /** @default a random id */
  id?: string;
  /** @default a memoryStore of its own */
  store?: Store;
  onAskUser?: OnAskUser;
  /** For batch jobs: no `ask_user`, approvals and reviews are refused, and a checkpoint stops the run. */
  unattended?: boolean;
  /** Owns the chat, and is the one who answers through it. */
  userId?: string;
  /** The user's groups, for questions that are assigned to one. */
  groups?: string[];
  /** Reaches `RunInfo.context`. It is stored, so it must be JSON. */
  context?: AppContext;
  limits?: Partial<ChatLimits>;
}

export function createChat(options?: ChatOptions): Complete<LocalChat>;
/** Mocks and `ReturnType` read the last signature, so a chat that is made by hand needs no newer member. */
export function createChat(options?: ChatOptions): LocalChat;
export function createChat(options: ChatOptions = {}): Complete<LocalChat> {
  const { agent, agents = [], userId = "", groups, context, onAskUser, unattended } = options;
  const store = driverOf(options.store ?? memoryStore());
  const host = new Host({
    store,
    agents: checkAgents("The chat", agent ? [agent, ...agents.filter((other) => other !== agent)] : agents),
    limits: withDefaults(CHAT_LIMITS, options.limits),
    timeouts: DEFAULT_TIMEOUTS,
    secretKey: options.secretKey,
    onError: options.onError,
    tracer: options.tracer,
  });
  return createLocalChat({
    host,
    chatId: options.id ?? randomId(),
    user: { id: userId, groups, context },
    onAskUser,
    unattended,
    isPrivate: !options.store,
    async onClose() {
      await host.close();
      await store.release();
    },
  });
}
