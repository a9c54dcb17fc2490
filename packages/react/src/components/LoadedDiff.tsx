import type { Diff } from "#core/question/types";
import { approvalLabels } from "../labels/approval";
import { useLabels } from "../lib/settings";
import { JsonView } from "./cards/JsonView";
import { useExtras } from "./use-extras";

/** Until the code that compares has loaded, both texts are shown whole, so nobody approves blind. */
export function LoadedDiff({ diff }: { diff: Diff }) {
  const labels = useLabels(approvalLabels);
  const { code } = useExtras(true);
  if (code) return <code.DiffView diff={diff} />;
  return <JsonView value={{ [labels.before]: diff.before, [labels.after]: diff.after }} />;
}
