import { DEFAULT_REVIEW_TITLE } from "#core/question/default-text";
import type { ReviewLabels } from "../../labels/review";

/** The titles that askback writes. Any other is the app's, and stays. */
const OWN_TITLES = new Map([
  [DEFAULT_REVIEW_TITLE, "يرجى المراجعة"],
  ["Review the plan", "يرجى مراجعة الخطة"],
  ["Plan", "يرجى مراجعة الخطة"],
  ["Confirm", "يرجى التأكيد"],
]);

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
  reviewTitle: ({ title }) => OWN_TITLES.get(title) ?? title,
};
