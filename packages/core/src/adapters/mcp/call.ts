import type { ToolContext } from "../../agent/types";
import { elicit, type Elicitation, type ElicitationResult } from "../elicitation";

export interface CallSettings {
  serverName: string;
  askUserTimeoutMs: number | null;
}

/** One call of a tool, and the questions that its server asks meanwhile. */
export class Call {
  readonly params: { name: string; arguments: unknown };
  readonly context: ToolContext;
  readonly settings: CallSettings;
  /** What the model is told besides the result. */
  readonly notes = new Set<string>();
  readonly #openQuestions = new Set<AbortController>();
  #wasLastQuestionCancelled = false;

  constructor(name: string, input: unknown, context: ToolContext, settings: CallSettings) {
    this.params = { name, arguments: input };
    this.context = context;
    this.settings = settings;
  }

  /** Whose call it is. Without a user id, each chat counts as a person of its own. */
  get owner(): string {
    const { userId, chatId } = this.context;
    return userId ? `user:${userId}` : `chat:${chatId}`;
  }

  /** A server that gets `cancel` for its question is likely to end the call by itself. */
  get mayEndOnCancel(): boolean {
    return this.#openQuestions.size > 0 || this.#wasLastQuestionCancelled;
  }

  /** `withdrawn` aborts when the server takes its question back. */
  async ask(request: Elicitation, withdrawn?: AbortSignal): Promise<ElicitationResult> {
    const question = new AbortController();
    withdrawn?.addEventListener("abort", () => question.abort());
    this.#openQuestions.add(question);
    try {
      const result = await elicit(this.context.ask, request, {
        signal: question.signal,
        timeoutMs: this.settings.askUserTimeoutMs,
        serverName: this.settings.serverName,
      });
      this.#wasLastQuestionCancelled = result.action === "cancel";
      return result;
    } catch (error) {
      if (question.signal.aborted || this.context.signal.aborted) return { action: "cancel" };
      throw error;
    } finally {
      this.#openQuestions.delete(question);
    }
  }

  cancelQuestions(): void {
    for (const question of this.#openQuestions) question.abort();
  }
}
