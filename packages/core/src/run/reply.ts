import { toJson } from "../json";
import type { ChatLimits } from "../limits";
import { callPath, reasoningPath } from "../log/paths";
import type { Turn } from "../log/shapes";
import type { Transaction } from "../log/transaction";
import { alarm, halt } from "../timers";
import { Activity } from "./activity";
import { admit, admitEarly } from "./admit";
import { turnAt } from "./history/turns";
import type { Scope } from "./scope";
import { startOf } from "./shorten";
import type { Reply, ReplyOptions } from "./steps";
import { StreamedText } from "./streamed-text";
import { lengthOfTurn, tooLongTurn } from "./too-long";
import { traceChat } from "./trace";

/** The instructions are the one part that the app's code makes anew, and so may hold a secret. */
type Request = { instructions: string };

/** See `Steps.reply`. */
export async function reply<R extends Request>(
  scope: Scope,
  path: string,
  options: ReplyOptions<R>,
): Promise<Turn> {
  const recorded = () => turnAt(scope.run, path);
  if (!recorded()) await generate(scope, path, options);
  return recorded() ?? halt();
}

async function generate<R extends Request>(
  scope: Scope,
  path: string,
  options: ReplyOptions<R>,
): Promise<void> {
  const text = new StreamedText(scope, path, options.hidden ? "hidden" : "message");
  const reasoning = new StreamedText(scope, reasoningPath(path), "reasoning");
  const finish = (tx: Transaction, shownText?: string) => {
    reasoning.finish(tx);
    text.finish(tx, shownText);
  };
  await admit(scope, path, { checksTime: options.checksTime });
  const prepared = await options.prepare();
  const request = { ...prepared, instructions: scope.redact.text(prepared.instructions) };
  // A pause may have come meanwhile.
  await scope.untilUnpaused();
  // An attempt that failed or died may have said something.
  await scope.write((tx) => {
    reasoning.drop(tx);
    text.drop(tx);
  });

  const activity = new Activity(scope, "the model");
  const { signal } = activity;
  const { limits } = scope.runtime;
  let room = limits.replyLength;
  /** Counts a delta, and keeps the part of it that fits. */
  function take(delta: string, keptIn?: StreamedText): void {
    activity.alive();
    if (signal.aborted || !delta) return;
    keptIn?.add(startOf(delta, room));
    room -= delta.length;
    if (room < 0) activity.abort();
  }
  const output = {
    signal,
    text: (delta: string) => take(delta, text),
    reasoning: (delta: string) => take(delta, options.showReasoning ? reasoning : undefined),
    arguments: (delta: string) => take(delta),
  };
  let wasCut = false;
  const timeLeft = () => Math.min(...scope.budgets.map((budget) => budget.remainingMs));
  const stopAlarm = alarm(options.checksTime() ? timeLeft : () => Infinity, () => {
    wasCut = true;
    activity.abort();
  });
  const settled = await traceChat(scope, () => activity.run(() => options.generate(request, output)));
  activity.close();
  stopAlarm();
  text.stop();
  reasoning.stop();

  if (!settled && !wasCut && room >= 0) return halt();
  if (settled && "error" in settled) {
    await scope.write((tx) => finish(tx));
    throw settled.error;
  }
  const sent: Reply = settled?.value ?? {
    turn: { text: text.text, calls: [], cut: true },
    shownText: text.text,
  };
  // A model need not stream, and its calls come only at the end.
  const isTooLong = room < 0 || lengthOfTurn(sent.turn) > limits.replyLength;
  const result = isTooLong ? cutOff(sent, limits) : sent;
  await scope.write((tx) => {
    if (scope.step(path)?.outcome) return;
    finish(tx, result.shownText);
    tx.step(path, { outcome: { value: toJson(result.turn) } });
    if (result.turn.calls.length === 1) admitEarly(tx, scope, callPath(path, 0));
    if (result.usage) tx.emit({ type: "_usage", usage: result.usage });
    if (isTooLong) tx.notice("truncated", "The model's reply was too long, so it was cut off.");
    if (result.truncated) tx.notice("truncated", "The model's reply was cut short by its provider.");
    scope.execution.saveTime(tx);
  });
}

function cutOff({ turn, shownText, usage }: Reply, limits: ChatLimits): Reply {
  return { turn: tooLongTurn(turn.text, limits), shownText: startOf(shownText, limits.replyLength), usage };
}
