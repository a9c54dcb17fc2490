import type { BatchLabels } from "../../labels/batch";

export const batch: BatchLabels = {
  steps: "الخطوات",
  back: "رجوع",
  next: "التالي",
  questionNumber: (number) => `السؤال ${number}`,
  overview: "مراجعة",
  overviewTitle: "راجع إجاباتك",
  unanswered: "يحتاج إلى إجابة",
  change: "تغيير",
  approvalsTitle: (count) => (count > 1 ? `إجراءات تنتظر موافقتك: ${count}` : "إجراء واحد ينتظر موافقتك"),
  details: "التفاصيل",
  edited: "معدّل",
  rejectAll: "رفض الكل",
  approveCount: (approved, rejected) => {
    if (rejected === 0) return `الموافقة على ${approved}`;
    return approved > 0 ? `الموافقة على ${approved} ورفض ${rejected}` : `رفض ${rejected}`;
  },
  submitWith: (decisions) => `إرسال الإجابات و${decisions}`,
  someNotSent: "لم يُرسل كل شيء. ما تبقّى ما زال هنا ويمكنك إرساله مجددًا.",
  newQuestions: (count, first) => `أسئلة جديدة: ${count}. أولها: ${first}`,
};
