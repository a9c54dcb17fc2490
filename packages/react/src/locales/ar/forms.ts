import type { FormLabels } from "../../labels/forms";

export const forms: FormLabels = {
  choose: "اختر…",
  required: "مطلوب",
  yes: "نعم",
  no: "لا",
  secretHint: "يصل هذا إلى التطبيق وحده، ولا يراه نموذج الذكاء الاصطناعي أبدًا.",
};
