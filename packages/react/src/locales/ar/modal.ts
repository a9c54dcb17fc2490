import type { ModalLabels } from "../../labels/modal";

export const modal: ModalLabels = {
  close: "إغلاق",
  modalTitle: (count) => (count > 1 ? `أسئلة لك: ${count}` : "سؤال لك"),
  reopen: (count: number) => (count > 1 ? `أسئلة في الانتظار: ${count}` : "سؤال في الانتظار"),
};
