import * as z from "zod";
import { outcomeText } from "../../question/text/outcome";
import type { ClosedQuestion } from "../../question/types";
import { askUser, outcomeWithQuestion, type Asker } from "../ask-user";
import { stoppedError, type Waiting } from "./waiting";

type StepContext = { signal: AbortSignal };

const DESCRIPTION =
  "Ask the user a question and wait for their answer. Use it when you need information or a decision. " +
  "Give choices when there are a few likely answers.";

/** page-agent's two ways to ask: its `ask_user` tool, and the `onAskUser` hook that other tools may call. */
export function createAskUser(chat: Asker, waiting: Waiting, timeoutMs: number | null) {
  /** Rejects only with an `AbortError`: on any other, page-agent would put the same question again. */
  async function ask(input: unknown, describe: (question: ClosedQuestion) => string, context?: StepContext) {
    let result;
    try {
      result = await waiting.run((signal) => askUser(chat, input, { signal, timeoutMs }), context?.signal);
    } catch (error) {
      if (error instanceof Error && error.name === "AbortError") throw error;
      return `The question could not be shown: ${String(error)}`;
    }
    if ("error" in result) return result.error;
    if (result.closed.some((question) => question.status === "cancelled")) throw stoppedError();
    return result.closed.map(describe).join("\n");
  }

  return {
    hook: (question: string, context?: StepContext) => ask({ question }, bareAnswer, context),
    tool: {
      description: DESCRIPTION,
      inputSchema: z.object({
        question: z.string(),
        choices: z.array(z.string()).nullish(),
        multiple: z.boolean().nullish().describe("Several choices may be picked"),
        allowFreeform: z.boolean().nullish().describe("False if only the choices will do"),
      }),
      // The next prompt holds an action's result but not its input.
      execute: (input: unknown, context?: StepContext) => ask(input, outcomeWithQuestion, context),
    },
  };
}

function bareAnswer(question: ClosedQuestion): string {
  return String(question.answer ?? outcomeText(question));
}
