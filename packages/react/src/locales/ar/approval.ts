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
  addReason: "إضافة سبب",
  danger: "خطورة عالية",
  before: "قبل",
  after: "بعد",
  changedTo: "تغيّر إلى",
  alwaysAllow: "السماح دائمًا",
  grantText: ({ agent, tool, scope }) =>
    `«السماح دائمًا» يتيح ${agent ? `لـ ${agent}` : "للوكيل"} استخدام «${tool}» ${scope ? `مع ${scope}` : "بأي مدخلات"} دون سؤال، في كل محادثاتك، إلى أن تلغي ذلك.`,
};
