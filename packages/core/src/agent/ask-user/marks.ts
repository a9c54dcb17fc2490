import { isRecord } from "../../json";
import { tidyChoices } from "../../question/choices";
import type { Choice } from "../../question/types";
import { ArgumentError, pick, toText, unpack } from "./loose";

/** What models add to a label when they have no other way to say it. */
const RECOMMENDED_SUFFIX = /(?<=\S) ?[([]recommended[)\]]$/i;

/** The choices, with the recommendations and previews that the model gave beside them or in their labels. */
export function withMarks(choices: Choice[], source: Record<string, unknown>, path: string): Choice[] {
  const recommended = recommendedChoices(choices, pick(source, "recommended", "recommendation"));
  const previews = readPreviews(choices, unpack(pick(source, "previews", "preview")), `${path}previews`);
  return tidyChoices(
    choices.map((choice, index) => ({
      ...choice,
      label: plainLabel(choice.label),
      recommended: choice.recommended || recommended.has(choice) || RECOMMENDED_SUFFIX.test(choice.label),
      preview: choice.preview ?? toText(previews[index]),
    })),
  );
}

function plainLabel(label: string): string {
  return label.replace(RECOMMENDED_SUFFIX, "");
}

/** A name that fits no label, or several, marks nothing: the question is worth asking without the mark. */
function recommendedChoices(choices: Choice[], raw: unknown): Set<Choice> {
  const fold = (label: string) => plainLabel(label).toLowerCase();
  const names = [unpack(raw)].flat().slice(0, choices.length);
  const named = names.flatMap((entry) => {
    const name = toText(entry) ?? "";
    const exact = choices.find(({ label }) => label === name);
    const similar = choices.filter(({ label }) => fold(label) === fold(name));
    return exact ?? (similar.length === 1 ? similar : []);
  });
  return new Set(named);
}

/** One for each choice, from a list in the same order or from an object by label. */
function readPreviews(choices: Choice[], given: unknown, field: string): unknown[] {
  if (isRecord(given)) return choices.map(({ label }) => given[label] ?? given[plainLabel(label)]);
  if (!Array.isArray(given) || choices.length === 0 || !given.some(toText)) return [];
  // Otherwise a preview could stand beside the wrong choice.
  if (given.length !== choices.length) {
    throw new ArgumentError(
      field,
      `must have one entry for each of the ${choices.length} choices, in order.`,
    );
  }
  return given;
}
