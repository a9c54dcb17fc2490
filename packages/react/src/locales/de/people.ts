import { nameOfAssignee, type PeopleLabels } from "../../labels/people";

const stillMissing = (count: number) =>
  count === 1 ? "es fehlt noch 1 Genehmigung" : `es fehlen noch ${count} Genehmigungen`;

export const people: PeopleLabels = {
  requestedBy: (name) => `Angefragt von ${name}`,
  approvalsNeeded: (needed) => `${needed} Personen müssen genehmigen`,
  approvedSoFar: (names, missing) => `Genehmigt von ${names}; ${stillMissing(missing)}`,
  youApproved: (missing) => `Sie haben genehmigt; ${stillMissing(missing)}`,
  ownRequest: "Ihre eigene Anfrage können Sie nicht genehmigen.",
  notYours: "Darüber entscheiden nicht Sie.",
  escalatesAt: (to, time) => `Ohne Entscheidung bis ${time} geht die Anfrage an ${nameOfAssignee(to)}.`,
  escalated: (to) => `An ${nameOfAssignee(to)} weitergegeben, da nicht rechtzeitig entschieden wurde`,
  chatGoesOn: "Der Chat geht inzwischen weiter.",
  withdraw: "Zurückziehen",
  rejectInstead: "Doch ablehnen",
};
