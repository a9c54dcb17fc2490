import type { AttentionLabels } from "../../labels/attention";

export const attention: AttentionLabels = {
  attention: (count: number) => (count > 1 ? `${count} Fragen warten` : "Eine Frage wartet"),
};
