import type { ApprovalLabels } from "../../labels/approval";

export const approval: ApprovalLabels = {
  approve: "موافقة",
  reject: "رفض",
  edit: "تعديل",
  discardEdits: "تجاهل التعديلات",
  rejectReason: "سبب الرفض (اختياري)",
  inputAsJson: "المدخلات بصيغة JSON",
  invalidJson: "صيغة JSON غير صالحة. راجع علامات الاقتباس والفواصل والأقواس.",
  repeatedKey: "يتكرر مفتاح في كائن واحد. احذف أحدهما.",
  inexactNumber: (number) => `العدد ${number} أكبر من أن يُحفظ بدقة. ضعه بين علامتي اقتباس إن كان معرّفًا.`,
  noInput: "لا مدخلات",
  interrupted: "بدأ هذا الاستدعاء من قبل. ربما نُفّذ، وربما لا يزال قيد التنفيذ.",
  approvalText: ({ tool }) => `هل تسمح بتنفيذ \`${tool}\`؟`,
};
