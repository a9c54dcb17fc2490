import type { Question } from "askback";
import { approvalLabels } from "../../labels/approval";
import type { CardState } from "../../lib/card-state";
import type { FormDraft } from "../../lib/form-draft";
import { useLabels } from "../../lib/settings";
import { editDraft, editForm, startEdit } from "./approval-edit";
import { withinInput } from "./ApprovalCall";
import { Field } from "./Field";
import { FormFields } from "./FormFields";

interface ApprovalEditorProps {
  card: CardState;
  question: Question<"approval">;
}

/** Edits an approval's input: in a form where that loses nothing, and otherwise as JSON. */
export function ApprovalEditor({ card, question }: ApprovalEditorProps) {
  const labels = useLabels(approvalLabels);
  const issues = card.issues.map(withinInput);
  const form = editForm(question);
  const edit = card.draft ?? startEdit(question);
  if (form) {
    return (
      <FormFields
        schema={form}
        draft={edit as FormDraft}
        issues={issues}
        onChange={(next, name) =>
          card.edit(editDraft(question, next), ({ path }) => (path[1] ?? name) !== name)
        }
      />
    );
  }
  return (
    <Field label={labels.inputAsJson} issues={issues}>
      {(control) => (
        <textarea
          {...control}
          data-askback="input"
          data-code=""
          dir="ltr"
          rows={8}
          spellCheck={false}
          value={edit as string}
          onChange={({ target }) => card.edit(editDraft(question, target.value))}
        />
      )}
    </Field>
  );
}
