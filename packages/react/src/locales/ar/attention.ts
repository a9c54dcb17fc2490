import type { AttentionLabels } from "../../labels/attention";

export const attention: AttentionLabels = {
  attention: (count: number) => (count > 1 ? `أسئلة في الانتظار: ${count}` : "سؤال في الانتظار"),
};
