import type { ModalLabels } from "../../labels/modal";

export const modal: ModalLabels = {
  close: "Schließen",
  modalTitle: (count) => (count > 1 ? `${count} Fragen an Sie` : "Eine Frage an Sie"),
  reopen: (count: number) => (count > 1 ? `${count} Fragen warten` : "Eine Frage wartet"),
};
