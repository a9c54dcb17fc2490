import { AskbackError } from "../errors";
import type { Usage } from "../protocol/types";
import { sleep } from "../timers";
import type { Model, ModelRequest } from "./types";

export interface ScriptedReply {
  text?: string;
  /** A string as `input` is sent as it is, to script arguments that are not JSON. */
  toolCalls?: { name: string; input?: unknown }[];
  usage?: Usage;
}

type Scripted = ScriptedReply | Error;
type Script = (request: ModelRequest) => Scripted | Promise<Scripted>;

export type ScriptedStep = Scripted | Script;

export interface ScriptedModel extends Model {
  /** Every request so far, oldest first. */
  readonly requests: ModelRequest[];
}

/**
 * A model that says what it is told to, for tests and demos. A list gives one step for each request, in order;
 * a single function answers them all. With `delayMs`, text streams word by word at that pace.
 */
export function scriptedModel(
  steps: readonly ScriptedStep[] | Script,
  { delayMs = 0 }: { delayMs?: number } = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    requests,
    async generate(request, { signal, onText }) {
      const step = typeof steps === "function" ? steps : steps[requests.length];
      requests.push(request);
      if (!step) {
        const message = `The scripted model has ${steps.length} steps, and got request ${requests.length}. Add a step.`;
        throw new AskbackError("script_ended", message);
      }
      const reply = typeof step === "function" ? await step(request) : step;
      if (reply instanceof Error) throw reply;

      const { text = "", toolCalls = [], usage } = reply;
      for (const word of delayMs ? (text.match(/\s*\S+\s*/g) ?? []) : [text]) {
        if (delayMs) await sleep(delayMs);
        signal.throwIfAborted();
        onText(word);
      }
      return {
        text,
        usage,
        toolCalls: toolCalls.map(({ name, input = {} }) => ({
          name,
          arguments: typeof input === "string" ? input : JSON.stringify(input),
        })),
      };
    },
  };
}
