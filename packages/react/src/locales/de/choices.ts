import type { ChoiceLabels } from "../../labels/choices";

export const choices: ChoiceLabels = {
  filterChoices: "Auswahl filtern",
  noMatches: "Kein Treffer",
  choiceCount: (matches, total) =>
    matches === total ? `${total} Einträge` : `${matches} von ${total} Einträgen`,
  pickedChoices: (names) => `Gewählt: ${names}`,
  showAllChoices: (count) => `Alle ${count} anzeigen`,
};
