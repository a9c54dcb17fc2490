import type { Caveat } from "../log/records";
import type { AgentItem, NoticeItem, PlanItem } from "../protocol/types";
import { definitionOf } from "./definition";
import type { Scope } from "./scope";
import type { ShownItem } from "./steps";

/** See `Steps.show`. */
export async function show(
  scope: Scope,
  path: string,
  shown: ShownItem,
  { kind, caveat }: { kind?: string; caveat?: Caveat } = {},
): Promise<string> {
  const id = scope.itemId(path);
  if (scope.step(path)) return id;
  await scope.write((tx) => {
    if (scope.step(path)) return;
    tx.step(path, { kind, caveat, outcome: {} });
    tx.show(toItem(scope, id, shown));
  });
  return id;
}

function toItem(scope: Scope, id: string, shown: ShownItem): PlanItem | NoticeItem | AgentItem {
  switch (shown.type) {
    case "plan":
      return { ...shown, id, ...scope.speaker };
    case "notice":
      return { ...shown, id } as NoticeItem;
    case "agent": {
      const speaker = scope.speakerFor(definitionOf(shown.agent));
      return { type: "agent", id, ...speaker, status: "cancelled", skipped: true, task: shown.task };
    }
  }
}
