import { itemId, parentOf } from "../../log/paths";
import type { ExternalOutcome } from "../../log/shapes";
import { sections } from "../../run/history/sentences";
import type { Steps } from "../../run/steps";
import { leftoversOf, supersede } from "./answers";
import { recall } from "./memory";
import type { ExternalAnswer } from "./types";

/** What one turn is given. */
export interface TurnInput {
  path: string;
  message: string | undefined;
  answers: ExternalAnswer[];
  waitingCalls: ExternalOutcome["openCalls"];
}

export const turnIdOf = (steps: Steps, path: string) => itemId(steps.run.runId, path);

/** What a turn gets now, given what its earlier attempts did and what the person has typed since it was planned. */
export function currentInput(steps: Steps, planned: TurnInput): TurnInput {
  const { path, message = "", answers } = planned;
  const memory = recall(steps);
  const typed = typedInstead(steps, path);
  if (memory.delivered?.turnId === turnIdOf(steps, path)) {
    const typedSince = sections(...typed.slice(memory.delivered.typedCount));
    return { path, message: typedSince || undefined, answers: [], waitingCalls: [] };
  }
  if (!typed.length) return planned;

  const words = sections(...typed);
  if (!answers.some(({ approved }) => approved)) return { ...planned, message: sections(message, words) };
  // An attempt began to deliver the yes, so the model must not be told that nothing ran.
  if (memory.started) return { path, message: words, answers: leftoversOf(steps, memory), waitingCalls: [] };
  return { ...planned, answers: supersede(answers, words) };
}

/** What the person wrote in place of a yes: at a checkpoint before this turn, or when asked whether to run it again. */
export function typedInstead(steps: Steps, path: string): string[] {
  const checkpoints = steps.recorded(path)?.heldBy ?? [];
  return steps.run.questions.flatMap(({ question, origin }) => {
    const asksToRunAgain =
      question.kind === "approval" && question.interrupted && parentOf(origin.path ?? "") === path;
    const heldTheTurn = asksToRunAgain || checkpoints.includes(question.id);
    const isRefused = question.status === "superseded" || question.status === "declined";
    return heldTheTurn && isRefused && question.feedback?.trim() ? [question.feedback] : [];
  });
}
