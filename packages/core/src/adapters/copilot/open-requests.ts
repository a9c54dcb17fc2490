import { canonicalJson, isRecord } from "../../json";

/** Each has a handler, a `<kind>.requested` event and a `<kind>.completed` event. */
type RequestKind = "permission" | "elicitation" | "exit_plan_mode";

interface OpenRequest {
  /** What is asked, which the handler and the `requested` event both know. */
  content: string;
  /** From the event. */
  requestId?: unknown;
  /** From the handler. Aborting it closes the card. */
  card?: AbortController;
  toolCallId?: unknown;
}

/**
 * Closes a card when Copilot stops waiting for it: another client has answered, or the session was aborted.
 *
 * A handler gets neither a signal nor its request's id. The id comes in an event, before or after the handler is
 * called, so the two are paired by what they ask. Equal requests pair in order.
 */
export class OpenRequests {
  readonly #open = new Set<OpenRequest>();

  /** Runs a handler's work with a signal that aborts when its answer is no longer wanted. */
  async handle<T>(kind: RequestKind, request: object, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const open = this.#findOrAdd(contentOf(kind, request), "card");
    open.card = new AbortController();
    if (kind === "permission" && "toolCallId" in request) open.toolCallId = request.toolCallId;
    try {
      return await work(open.card.signal);
    } finally {
      this.#open.delete(open);
    }
  }

  onEvent(event: { type: string; agentId?: string; data?: unknown }): void {
    const data = isRecord(event.data) ? event.data : {};
    switch (event.type) {
      case "permission.requested":
        // Copilot calls no handler for a request that a hook has decided.
        if (!data.resolvedByHook) this.#learnId("permission", data.permissionRequest, data.requestId);
        break;
      case "elicitation.requested":
        this.#learnId("elicitation", data, data.requestId);
        break;
      case "exit_plan_mode.requested":
        this.#learnId("exit_plan_mode", data, data.requestId);
        break;
      case "permission.completed":
      case "elicitation.completed":
      case "exit_plan_mode.completed":
        this.#close((open) => isCompletedBy(open, data));
        break;
      case "abort":
      case "session.shutdown":
        // With an `agentId`, only a sub-agent has ended.
        if (!event.agentId) this.#close(() => true);
        break;
    }
  }

  #learnId(kind: RequestKind, request: unknown, requestId: unknown): void {
    this.#findOrAdd(contentOf(kind, request), "requestId").requestId = requestId;
  }

  /** The oldest request with this content that still lacks the given half. */
  #findOrAdd(content: string, missing: "card" | "requestId"): OpenRequest {
    const found = [...this.#open].find((open) => open.content === content && open[missing] === undefined);
    const open = found ?? { content };
    this.#open.add(open);
    return open;
  }

  #close(isOver: (open: OpenRequest) => boolean): void {
    for (const open of [...this.#open].filter(isOver)) {
      this.#open.delete(open);
      open.card?.abort();
    }
  }
}

function contentOf(kind: RequestKind, request: unknown): string {
  const fields = isRecord(request) ? request : {};
  switch (kind) {
    case "permission":
      return canonicalJson([kind, fields]);
    case "elicitation":
      return canonicalJson([
        kind,
        fields.elicitationSource,
        fields.message,
        fields.requestedSchema,
        fields.url,
      ]);
    case "exit_plan_mode":
      // A session has one plan at a time.
      return canonicalJson([kind, fields.summary]);
  }
}

function isCompletedBy(open: OpenRequest, completion: Record<string, unknown>): boolean {
  if (open.requestId !== undefined) return open.requestId === completion.requestId;
  // An app that changes a permission request before it calls our handler leaves the card without an id.
  return open.toolCallId !== undefined && open.toolCallId === completion.toolCallId;
}
