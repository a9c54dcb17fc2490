import { nameOfAssignee, type PeopleLabels } from "../../labels/people";

export const people: PeopleLabels = {
  requestedBy: (name) => `بطلب من ${name}`,
  approvalsNeeded: (needed) => `الموافقات المطلوبة: ${needed.toLocaleString("ar")}`,
  approvedSoFar: (names, missing) =>
    `تمت موافقة ${names}؛ الموافقات المتبقية: ${missing.toLocaleString("ar")}`,
  youApproved: (missing) => `لقد وافقت؛ الموافقات المتبقية: ${missing.toLocaleString("ar")}`,
  ownRequest: "لا يمكنك الموافقة على طلبك.",
  notYours: "القرار هنا لغيرك.",
  escalatesAt: (to, time) => `إن لم يُحسم حتى ${time} فسيُحال إلى ${nameOfAssignee(to)}.`,
  escalated: (to) => `أُحيل إلى ${nameOfAssignee(to)} لأنه لم يُحسم في وقته`,
  chatGoesOn: "تستمر المحادثة أثناء الانتظار.",
  withdraw: "سحب الطلب",
  rejectInstead: "الرفض بدلًا من ذلك",
};
