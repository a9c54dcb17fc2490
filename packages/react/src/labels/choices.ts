export const choiceLabels = {
  filterChoices: "Filter the choices",
  noMatches: "Nothing matches",
  /** Both arguments are already formatted for the locale. */
  choiceCount: (matches: string, total: string) =>
    matches === total ? `${total} choices` : `${matches} of ${total} choices`,
  pickedChoices: (names: string) => `Picked: ${names}`,
  showAllChoices: (count: string) => `Show all ${count}`,
};

export type ChoiceLabels = typeof choiceLabels;
