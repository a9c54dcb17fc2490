import type { Message } from "./types";

interface Input {
  threadId: string;
  runId: string;
  messages: Message[];
}

interface AgentEvent {
  type: string;
  messageId?: string;
  parentMessageId?: string;
  toolCallId?: string;
}

interface Observer {
  next(event: AgentEvent): void;
  error(error: unknown): void;
  complete(): void;
}

interface Events {
  subscribe(observer: Observer): unknown;
}

/** A middleware for what TanStack AI needs. It wants a `parentRunId`, which `runAgent` cannot send. */
export function mendRun(parentRunId: string | undefined) {
  return (input: Input, next: { run(input: object): Events }): Events => {
    const events = next.run({ ...input, ...(parentRunId && { parentRunId }) });
    // The class of the client's own RxJS, which askback does not depend on.
    const Observable = events.constructor as new (subscribe: (observer: Observer) => unknown) => Events;
    return new Observable((observer) => {
      const withStart = startMender(input);
      const withOwnId = resultIdMender(input);
      return events.subscribe({
        next: (event) => withStart(withOwnId(event)).forEach((mended) => observer.next(mended)),
        error: (error) => observer.error(error),
        complete: () => observer.complete(),
      });
    });
  };
}

/** It reports results outside `RUN_STARTED` and `RUN_FINISHED`, so the client would throw after a tool has run. */
function startMender({ threadId, runId }: Input) {
  const start = { type: "RUN_STARTED", threadId, runId };
  let isRunning = false;
  return (event: AgentEvent): AgentEvent[] => {
    const wasRunning = isRunning;
    isRunning = event.type !== "RUN_FINISHED";
    if (event.type === "RUN_STARTED") return wasRunning ? [] : [event];
    return wasRunning ? [event] : [start, event];
  };
}

/** It gives a result the id of the assistant's message, so a snapshot would put that message in its place. */
function resultIdMender({ messages }: Input) {
  const taken = new Set<string | undefined>(messages.flatMap(({ role, id }) => (role === "tool" ? [] : id)));
  return (event: AgentEvent): AgentEvent => {
    if (event.type !== "TOOL_CALL_RESULT") {
      taken.add(event.messageId ?? event.parentMessageId);
      return event;
    }
    return taken.has(event.messageId)
      ? { ...event, messageId: `${event.messageId}-${event.toolCallId}` }
      : event;
  };
}
