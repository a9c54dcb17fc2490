import type { UnknownKindLabels } from "../../labels/unknown-kind";

export const unknownKind: UnknownKindLabels = {
  unknownKind: "لا تستطيع هذه الصفحة عرض هذا النوع من الأسئلة. أعد تحميلها أو اطلب تحديث التطبيق.",
};
