import type { ReviewLabels } from "../../labels/review";

export const review: ReviewLabels = {
  approve: "موافقة",
  requestChanges: "طلب تعديلات",
  feedback: "ملاحظات",
  feedbackRequired: "اذكر ما ينبغي تغييره.",
  reviewed: "ما تمت مراجعته",
  planAdded: "جديد",
  planChanged: "معدّل",
  planRemoved: "محذوف",
  planWas: "كان",
  planAfter: "بعد",
  reviewTitle: () => "يرجى المراجعة",
};
