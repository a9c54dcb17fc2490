import { randomId } from "../id";
import { isRecord, parseJson, toJson } from "../json";
import type { Transaction } from "../log/transaction";
import type { Model, ModelReply, ModelRequest } from "../models/types";
import { Activity } from "../run/activity";
import { createMerger } from "../run/merge";
import type { Scope } from "../run/scope";
import { alarm, halt } from "../timers";
import { readAskUser } from "./ask-user/read";
import { askUserTool } from "./ask-user/tool";
import type { Call, Turn } from "./turns";

interface ModelCall {
  model: Model;
  request: ModelRequest;
  /** After Continue, the time limit leaves one call alone, or a slow model could never finish. */
  mayFinish: boolean;
  /** Its text is meant for a program, so it is not shown. */
  quiet: boolean;
}

/** Streams one reply into the log and records it. A failure is not recorded, so a retry asks again. */
export async function callModel(scope: Scope, path: string, call: ModelCall): Promise<void> {
  const id = scope.itemId(path);
  // What an attempt that failed or died had said.
  await scope.write((tx) => tx.item(id) && tx.emit({ type: "drop", id }));
  const reply = createReply(scope, path, call.quiet);
  const activity = new Activity(scope, "the model");
  const { signal } = activity;
  let cut = false;
  const stopAlarm = alarm(
    () => (call.mayFinish ? Infinity : Math.min(...scope.budgets.map((budget) => budget.remainingMs))),
    () => {
      cut = true;
      activity.abort();
    },
  );
  const onText = (delta: string) => {
    activity.alive();
    if (delta && !signal.aborted) reply.add(delta);
  };
  const result = await activity.run(() => call.model.generate(call.request, { signal, onText }));
  activity.close();
  stopAlarm();
  reply.stop();

  if (!result && !cut) return halt();
  if (result && "error" in result) {
    await scope.write((tx) => reply.show(tx, "done"));
    throw result.error;
  }
  const generated = result?.value;
  const turn = generated ? toTurn(scope, generated, call.request) : { text: reply.text(), calls: [], cut };
  await scope.write((tx) => {
    if (scope.step(path)?.outcome) return;
    reply.show(tx, "done", turn.text);
    tx.step(path, { outcome: { value: toJson(turn) } });
    if (generated?.usage) tx.emit({ type: "_usage", usage: generated.usage });
    if (generated?.truncated) tx.notice("truncated", "The model's reply was cut short by its provider.");
    scope.execution.saveTime(tx);
  });
}

/** The message item of one reply. Each write looks at what is stored, so repeating one adds nothing twice. */
function createReply(scope: Scope, path: string, quiet: boolean) {
  const id = scope.itemId(path);
  const { agentPath } = scope;
  let streamed = "";

  function show(tx: Transaction, state: "streaming" | "done", text = streamed) {
    if (quiet) return;
    const item = tx.item(id);
    if (!text.trim()) {
      if (item) tx.emit({ type: "drop", id });
    } else if (item?.type === "message" && (text === streamed || text.startsWith(item.text))) {
      if (text.length > item.text.length) tx.emit({ type: "text", id, text: text.slice(item.text.length) });
      if (item.state !== state) tx.patch(id, { state });
    } else tx.show({ type: "message", id, role: "assistant", text, at: tx.now, state, agentPath });
  }

  const merger = createMerger(() =>
    scope.execution.write((tx) => {
      if (scope.isLive && !scope.step(path)?.outcome) show(tx, "streaming");
    }),
  );
  return {
    show,
    stop: merger.stop,
    text: () => streamed,
    add(delta: string) {
      streamed += delta;
      if (!quiet) merger.changed();
    },
  };
}

function toTurn(scope: Scope, { text, toolCalls, providerData }: ModelReply, request: ModelRequest): Turn {
  const mayAsk = request.tools.includes(askUserTool);
  const calls = toolCalls.map(({ name, arguments: raw, providerData }): Call => {
    const given = raw.trim() || "{}";
    const isObject = isRecord(parseJson(given));
    // Providers check the names in a history too, so a made-up one must not poison every later request.
    const safeName = name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
    const call: Call = { id: randomId(9), name: safeName, arguments: isObject ? given : "{}", providerData };
    if (mayAsk && name === askUserTool.name) {
      const read = readAskUser(given, scope.execution.session.runtime.limits);
      return { ...call, asks: true, ...("error" in read ? { fault: read.error } : read) };
    }
    if (safeName !== name)
      return { ...call, fault: `There is no tool named ${JSON.stringify(name.slice(0, 80))}.` };
    return isObject
      ? call
      : { ...call, fault: "The arguments are not a whole JSON object. Send the call again." };
  });
  return { text, calls, providerData };
}
