import type { Question } from "askback";
import type { CardState } from "../../lib/card-state";
import { formDraftOf, readFormAnswer } from "../../lib/form-draft";
import { FormControls } from "./FormFields";
import { FormRecord } from "./FormRecord";

/** What a form adds to its card. */
export function formParts(card: CardState, form: Question<"form">, locale: string | undefined) {
  return {
    canSubmit: true,
    controls: <FormControls card={card} schema={form.schema} />,
    record: form.answer && <FormRecord schema={form.schema} values={form.answer} />,
    onSubmit: () => card.answer(readFormAnswer(form, formDraftOf(form.schema, card), locale)),
  };
}
