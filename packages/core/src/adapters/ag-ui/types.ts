// The parts of `@ag-ui/client` that askback uses, so that it need not import the package.

export interface Call {
  id: string;
  function: { name: string; arguments: string };
}

export interface Message {
  id: string;
  role: string;
  content?: unknown;
  toolCalls?: Call[];
  toolCallId?: string;
}

export interface Interrupt {
  id: string;
  reason: string;
  message?: string;
  toolCallId?: string;
  responseSchema?: Record<string, unknown>;
  expiresAt?: string;
}

export interface ResumeEntry {
  interruptId: string;
  status: "resolved" | "cancelled";
  payload?: unknown;
}

/** An `HttpAgent`, or any other agent of `@ag-ui/client`. */
export interface AgUiClient {
  threadId: string;
  messages: Message[];
  state: unknown;
  pendingInterrupts: Interrupt[];
  clone(): AgUiClient;
  use(middleware: never): unknown;
  runAgent(
    parameters: { runId?: string; tools?: { name: string; description: string }[]; resume?: ResumeEntry[] },
    subscriber?: object,
  ): Promise<unknown>;
  abortRun(): void;
}

/** What askback keeps between two runs of the agent. */
export interface Thread {
  id: string;
  messages: Message[];
  /** The state that the agent shares with its client. */
  state: unknown;
  lastRunId?: string;
}
