import type { ChoiceLabels } from "../../labels/choices";

export const choices: ChoiceLabels = {
  filterChoices: "تصفية الخيارات",
  noMatches: "لا نتائج مطابقة",
  choiceCount: (matches, total) =>
    matches === total ? `الخيارات: ${total}` : `الخيارات: ${matches} من ${total}`,
  pickedChoices: (names) => `تم اختيار: ${names}`,
  showAllChoices: (count) => `عرض الكل (${count})`,
};
