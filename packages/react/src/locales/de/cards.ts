import type { Issue } from "askback";
import { INTERRUPTED_TEXT } from "#core/question/default-text";
import { approvalWording } from "../../labels/approval-wording";
import type { CardLabels } from "../../labels/cards";
import { dateText, isOwnCheckpointText } from "../../labels/translating";

const EXPECTED: Record<string, string> = {
  number: "eine Zahl",
  integer: "eine ganze Zahl",
  email: "eine E-Mail-Adresse",
  uri: "eine vollständige Adresse mit https://",
  date: "ein vollständiges Datum",
  "date-time": "Datum und Uhrzeit",
};

function issue({ code, limit, expected = "", example, earliest, latest }: Issue): string {
  if (example && code === "ambiguous")
    return `Das lässt sich verschieden lesen. Bitte so schreiben: ${example}.`;
  if (example) return `Bitte das Jahr mit vier Ziffern schreiben, etwa ${example}.`;
  if (earliest) return `Frühestens ${dateText(earliest, "de")}.`;
  if (latest) return `Spätestens ${dateText(latest, "de")}.`;
  const bound = limit?.toLocaleString("de");
  const misfit = EXPECTED[expected] ? `Bitte ${EXPECTED[expected]} eingeben.` : "Dieser Wert passt nicht.";
  const bounded = (text: string) => (bound ? text : misfit);
  return {
    required: "Bitte ausfüllen.",
    invalid_type: misfit,
    invalid_format: misfit,
    invalid: misfit,
    invalid_choice: "Bitte eine der Möglichkeiten wählen.",
    not_integer: "Bitte eine ganze Zahl eingeben.",
    too_small: bounded(`Zu klein. Die Grenze ist ${bound}.`),
    too_big: bounded(`Zu groß. Die Grenze ist ${bound}.`),
    too_short: bounded(`Mindestens ${bound} Zeichen.`),
    too_long: bounded(`Höchstens ${bound} Zeichen.`),
    too_few: bounded(`Bitte mindestens ${bound} wählen.`),
    too_many: bounded(`Bitte höchstens ${bound} wählen.`),
    ambiguous: "Das lässt sich verschieden lesen. Bitte eindeutig schreiben.",
    unknown_field: "Dieses Feld gibt es nicht.",
    not_editable: "Die Eingabe lässt sich nicht ändern.",
  }[code];
}

export const cards: CardLabels = {
  submit: "Absenden",
  skip: "Überspringen",
  continue: "Weiter",
  stop: "Anhalten",
  retry: "Erneut versuchen",
  yourAnswer: "Ihre Antwort",
  otherAnswer: "Etwas anderes",
  recommended: "Empfohlen",
  expiresWhilePaused: "Der Chat ist pausiert, aber die Frist dieser Frage läuft weiter.",
  moveDraft: "Als Nachricht bearbeiten",
  decidedFirst: "Jemand hat zuerst entschieden, daher gilt Ihre Wahl nicht.",
  alwaysAllowed: "Genehmigt und immer erlaubt",
  timeLeft: "Restzeit",
  moreTime: "Mehr Zeit",
  expiresSoon: "Die Frage läuft bald ab. Mit „Mehr Zeit“ bleibt sie offen.",
  sendFailed: "Das wurde nicht gesendet. Nichts ist verloren.",
  forbidden: "Nur die gefragte Person kann antworten.",
  formUnavailable: "Das Formular wurde nicht geladen. Bitte die Seite neu laden, die Frage bleibt offen.",
  sendDraft: "Als Nachricht senden",
  unsentDraft: "Nicht gesendet",
  answered: "Beantwortet",
  skipped: "Übersprungen",
  continued: "Fortgesetzt",
  stopped: "Angehalten",
  approved: "Genehmigt",
  approvedWithEdits: "Mit Änderungen genehmigt",
  rejected: "Abgelehnt",
  changesRequested: "Änderungen erbeten",
  timedOut: "Abgelaufen",
  superseded: "Stattdessen im Chat geantwortet",
  cancelled: "Abgebrochen",
  withdrawn: "Zurückgezogen",
  withDetail: (lead, detail) => `${lead}: ${detail}`,
  newQuestion: (text) => `Neue Frage: ${text}`,
  askedBy: (agentPath) => `${agentPath.join(" › ")} fragt`,
  closedBy: (user) => `von ${user}`,
  waitingFor: (who) => `Wartet auf ${who ? ("user" in who ? who.user : who.group) : "jemand anderen"}`,
  checkpointUsage: (toolCalls, time) => `Werkzeugaufrufe: ${toolCalls} · Arbeitszeit: ${time}`,
  checkpointText: ({ text, reason }) => {
    if (!isOwnCheckpointText(text)) return text;
    return reason === "time"
      ? "Der Agent arbeitet schon eine Weile. Weiter?"
      : "Der Agent hat viele Werkzeuge aufgerufen. Weiter?";
  },
  approvalText: (question) =>
    question.text === INTERRUPTED_TEXT
      ? "Der Aufruf wurde unterbrochen. Erneut ausführen?"
      : approvalWording(question, (name) => `${name} erlauben?`, "„“"),
  issue,
};
