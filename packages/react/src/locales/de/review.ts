import { DEFAULT_REVIEW_TITLE } from "#core/question/default-text";
import type { ReviewLabels } from "../../labels/review";

/** The titles that askback writes. Any other is the app's, and stays. */
const OWN_TITLES = new Map([
  [DEFAULT_REVIEW_TITLE, "Bitte prüfen"],
  ["Review the plan", "Bitte den Plan prüfen"],
  ["Plan", "Bitte den Plan prüfen"],
  ["Confirm", "Bitte bestätigen"],
]);

export const review: ReviewLabels = {
  approve: "Genehmigen",
  requestChanges: "Änderungen erbitten",
  feedback: "Rückmeldung",
  feedbackRequired: "Bitte angeben, was sich ändern soll.",
  reviewed: "Was geprüft wurde",
  planAdded: "Neu",
  planChanged: "Geändert",
  planRemoved: "Entfernt",
  planWas: "Vorher",
  planAfter: "Nach",
  reviewTitle: ({ title }) => OWN_TITLES.get(title) ?? title,
};
