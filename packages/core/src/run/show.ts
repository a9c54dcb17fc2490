import { asStored, type Json } from "../json";
import type { Caveat } from "../log/records";
import { itemsUnder } from "../log/runs";
import type { Transaction } from "../log/transaction";
import type { AgentItem, NoticeItem, PlanItem } from "../protocol/types";
import { countCall } from "./admit";
import { definitionOf } from "./definition";
import type { Scope } from "./scope";
import { CUT_MARK, cutText, lengthOf, shorten, startOf } from "./shorten";
import type { ShownCall, ShownItem } from "./steps";
import { StreamedText } from "./streamed-text";
import { noticeCutResult } from "./too-long";

/** See `Steps.show`. */
export async function show(
  scope: Scope,
  path: string,
  shown: ShownItem | undefined,
  { kind, caveat }: { kind?: string; caveat?: Caveat } = {},
): Promise<string> {
  const id = scope.itemId(path);
  if (scope.step(path)) return id;
  await scope.write((tx) => {
    if (scope.step(path)) return;
    tx.step(path, {
      kind,
      caveat: caveat && {
        about: scope.redact.text(caveat.about),
        warning: scope.redact.text(caveat.warning),
      },
      outcome: {},
    });
    if (shown) tx.show(toItem(scope, id, shown));
  });
  return id;
}

function toItem(scope: Scope, id: string, shown: ShownItem): PlanItem | NoticeItem | AgentItem {
  switch (shown.type) {
    case "plan":
      return { ...shown, id, ...scope.speaker };
    case "notice":
      return { ...shown, id };
    case "agent": {
      const speaker = scope.speakerFor(definitionOf(shown.agent));
      return { type: "agent", id, ...speaker, status: "cancelled", skipped: true, task: shown.task };
    }
  }
}

/** For changes that nobody waits for. They keep their order, and go on while running calls finish. */
function showSoon(scope: Scope, change: (tx: Transaction) => void): void {
  const { execution } = scope;
  execution.write((tx) => scope.hasEnded || change(tx)).catch((error: unknown) => execution.fail(error));
}

/** See `Steps.streamText`. */
export function streamText(scope: Scope, path: string) {
  const text = new StreamedText(scope, path, "message");
  let held = "";
  let room = scope.runtime.limits.replyLength;
  function addWithinLimit(delta: string): void {
    if (room < 0) return;
    text.add(delta.length > room ? startOf(delta, room) + CUT_MARK : delta);
    room -= delta.length;
  }
  return {
    add(delta: string) {
      // A secret may be split over several deltas, so as much as could be the start of one waits.
      const redacted = scope.redact.text(held + delta);
      const sure = Math.max(redacted.length - Math.max(scope.redact.longest - 1, 0), 0);
      addWithinLimit(redacted.slice(0, sure));
      held = redacted.slice(sure);
    },
    finish() {
      addWithinLimit(held);
      text.stop();
      showSoon(scope, (tx) => text.finish(tx));
    },
  };
}

/** See `Steps.showCall`. */
export function showCall(scope: Scope, path: string, call: ShownCall): void {
  const id = scope.itemId(path);
  const { redact } = scope;
  const { replyLength, resultLength } = scope.runtime.limits;
  const output = redact.json(call.output);
  const within = (value: Json | undefined, limit: number) => value && shorten(value, limit);
  const change: ShownCall = asStored({
    ...call,
    input: within(redact.json(call.input), replyLength),
    output: within(output, resultLength),
    error: call.error && cutText(redact.text(call.error), resultLength),
  });
  const wasCut = lengthOf(output) > resultLength;
  showSoon(scope, (tx) => {
    if (tx.item(id)) tx.patch(id, change);
    else tx.show({ type: "tool", id, ...scope.speaker, name: "", input: null, status: "running", ...change });
    if (wasCut) noticeCutResult(tx, id);
    if (!scope.step(path)?.admitted) countCall(tx, scope, path);
  });
}

/** See `Steps.clearMessages`. */
export async function clearMessages(scope: Scope, path: string): Promise<void> {
  await scope.execution.write((tx) => {
    for (const { type, id } of itemsUnder(tx, scope.run, path)) {
      if (type === "message") tx.emit({ type: "drop", id });
    }
  });
}
