import type { InboxLabels } from "../../labels/inbox";
import { panel } from "./panel";

export const inbox: InboxLabels = {
  loading: "جارٍ التحميل…",
  retryFailed: "إعادة المحاولة",
  inbox: "الوارد",
  emptyInbox: "لا شيء في انتظارك.",
  clearReceipts: "إخفاء الإيصالات",
  inboxCount: (count) => `في الانتظار: ${count}`,
  inboxError: (error) => `تعذّر تحديث الوارد. ${panel.requestError(error)}`,
};
