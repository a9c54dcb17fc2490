import type { Issue } from "askback";
import { INTERRUPTED_TEXT } from "#core/question/default-text";
import { approvalWording } from "../../labels/approval-wording";
import type { CardLabels } from "../../labels/cards";
import { dateText, isOwnCheckpointText } from "../../labels/translating";

const EXPECTED: Record<string, string> = {
  number: "رقمًا",
  integer: "عددًا صحيحًا",
  email: "عنوان بريد إلكتروني",
  uri: "رابطًا كاملًا",
  date: "تاريخًا كاملًا",
  "date-time": "تاريخًا ووقتًا كاملين",
};

function issue({ code, limit, expected = "", example, earliest, latest }: Issue): string {
  if (example && code === "ambiguous") return `يمكن قراءة هذا بأكثر من طريقة. اكتبه هكذا: ${example}.`;
  if (example) return `اكتب السنة بأربعة أرقام، مثل ${example}.`;
  if (earliest) return `أقرب موعد مسموح: ${dateText(earliest, "ar")}.`;
  if (latest) return `آخر موعد مسموح: ${dateText(latest, "ar")}.`;
  const bound = limit?.toLocaleString("ar");
  const misfit = EXPECTED[expected] ? `أدخل ${EXPECTED[expected]}.` : "هذه القيمة غير صالحة.";
  const bounded = (text: string) => (bound ? text : misfit);
  return {
    required: "هذا الحقل مطلوب.",
    invalid_type: misfit,
    invalid_format: misfit,
    invalid: misfit,
    invalid_choice: "اختر أحد الخيارات.",
    not_integer: "أدخل عددًا صحيحًا.",
    too_small: bounded(`القيمة صغيرة جدًا. الحد هو ${bound}.`),
    too_big: bounded(`القيمة كبيرة جدًا. الحد هو ${bound}.`),
    too_short: bounded(`أقل عدد للأحرف: ${bound}.`),
    too_long: bounded(`أكبر عدد للأحرف: ${bound}.`),
    too_few: bounded(`اختر ${bound} على الأقل.`),
    too_many: bounded(`اختر ${bound} على الأكثر.`),
    ambiguous: "يمكن قراءة هذا بأكثر من طريقة. اكتبه بوضوح.",
    unknown_field: "هذا الحقل غير موجود.",
    not_editable: "لا يمكن تعديل المدخلات.",
  }[code];
}

export const cards: CardLabels = {
  submit: "إرسال الإجابة",
  skip: "تخطٍّ",
  continue: "متابعة",
  stop: "إيقاف",
  retry: "حاول مجددًا",
  yourAnswer: "إجابتك",
  otherAnswer: "شيء آخر",
  recommended: "موصى به",
  expiresWhilePaused: "المحادثة متوقفة مؤقتًا، لكن مهلة هذا السؤال مستمرة.",
  moveDraft: "تعديل كرسالة",
  decidedFirst: "سبقك شخص آخر إلى القرار، فلم يُؤخذ باختيارك.",
  alwaysAllowed: "تمت الموافقة والسماح دائمًا",
  timeLeft: "الوقت المتبقي",
  moreTime: "وقت إضافي",
  expiresSoon: "ستنتهي مهلة السؤال قريبًا. اختر «وقت إضافي» ليبقى مفتوحًا.",
  sendFailed: "لم يتم الإرسال. لم يضع شيء.",
  forbidden: "لا يجيب إلا من وُجّه إليه السؤال.",
  formUnavailable: "تعذّر تحميل النموذج. أعد تحميل الصفحة، فالسؤال باقٍ.",
  sendDraft: "إرسال كرسالة",
  unsentDraft: "لم يُرسل",
  answered: "تمت الإجابة",
  skipped: "تم التخطي",
  continued: "تمت المتابعة",
  stopped: "تم الإيقاف",
  approved: "تمت الموافقة",
  approvedWithEdits: "تمت الموافقة مع تعديلات",
  rejected: "تم الرفض",
  changesRequested: "طُلبت تعديلات",
  timedOut: "انتهت المهلة",
  superseded: "تم الرد في المحادثة",
  cancelled: "تم الإلغاء",
  withdrawn: "تم سحب الطلب",
  withDetail: (lead, detail) => `${lead}: ${detail}`,
  newQuestion: (text) => `سؤال جديد: ${text}`,
  askedBy: (agentPath) => `يسأل ${agentPath.join(" › ")}`,
  closedBy: (user) => `بواسطة ${user}`,
  waitingFor: (who) => `في انتظار ${who ? ("user" in who ? who.user : who.group) : "شخص آخر"}`,
  checkpointUsage: (toolCalls, time) => `استدعاءات الأدوات: ${toolCalls} · مدة العمل: ${time}`,
  checkpointText: ({ text, reason }) => {
    if (!isOwnCheckpointText(text)) return text;
    return reason === "time" ? "يعمل الوكيل منذ مدة. هل يتابع؟" : "استدعى الوكيل أدوات كثيرة. هل يتابع؟";
  },
  approvalText: (question) =>
    question.text === INTERRUPTED_TEXT
      ? "انقطع هذا الاستدعاء. هل تريد تنفيذه مجددًا؟"
      : approvalWording(question, (name) => `هل تسمح بتنفيذ ${name}؟`, "«»"),
  issue,
};
