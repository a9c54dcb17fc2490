import { canonicalJson } from "../json";
import type { Choice } from "./types";
import { isBlank, isText } from "./values";

/** Drops blanks and repeats. An answer is a label, so different choices that share one get distinct labels. */
export function tidyChoices(choices: readonly Choice[]): Choice[] {
  const byLabel = new Map<string, Choice[]>();
  for (const choice of choices.filter(({ label }) => !isBlank(label)).map(trimChoice)) {
    const namesakes = byLabel.get(choice.label) ?? [];
    namesakes.push(choice);
    byLabel.set(choice.label, namesakes);
  }
  const described = [...byLabel.values()].map(dropRepeats).flatMap(addDescriptionsToLabels);
  return numberEqualLabels(described);
}

function trimChoice({ label, description, value, recommended, preview }: Choice): Choice {
  const choice: Choice = { label: label.trim() };
  if (isText(description) && description.trim() !== choice.label) choice.description = description.trim();
  if (value !== undefined) choice.value = value;
  if (recommended) choice.recommended = true;
  // Not trimmed, because indentation means something in Markdown.
  if (isText(preview)) choice.preview = preview;
  return choice;
}

/** Among choices with one label, a bare label repeats any that says more. */
function dropRepeats(namesakes: Choice[]): Choice[] {
  const detailed = namesakes.filter(
    ({ description, value, preview }) => description || preview || value !== undefined,
  );
  const distinct = new Map<string, Choice>();
  for (const choice of detailed.length > 0 ? detailed : namesakes) {
    const identity = canonicalJson({ ...choice, recommended: undefined });
    distinct.set(identity, { ...distinct.get(identity), ...choice });
  }
  return [...distinct.values()];
}

function addDescriptionsToLabels(namesakes: Choice[]): Choice[] {
  if (namesakes.length === 1) return namesakes;
  return namesakes.map(({ description, ...choice }) =>
    description ? { ...choice, label: `${choice.label} (${description})` } : choice,
  );
}

/** Two customers called Anna, with different values, become "Anna" and "Anna (2)". */
function numberEqualLabels(choices: Choice[]): Choice[] {
  const givenLabels = new Set(choices.map(({ label }) => label));
  const lastNumbers = new Map<string, number>();
  return choices.map((choice) => {
    let number = (lastNumbers.get(choice.label) ?? 0) + 1;
    while (number > 1 && givenLabels.has(`${choice.label} (${number})`)) number++;
    lastNumbers.set(choice.label, number);
    return number === 1 ? choice : { ...choice, label: `${choice.label} (${number})` };
  });
}
