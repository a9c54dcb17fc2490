import type { Question } from "askback";
import { useId, type ComponentType } from "react";
import { askDraft, picksOf } from "../../lib/ask-draft";
import type { CardState } from "../../lib/card-state";
import { isSendKey } from "../../lib/keys";
import { Choices, MOST_WITHOUT_FILTER, toggled, type ChoicesProps } from "./Choices";
import { Issues, reveal } from "./controls";

/** Whether `RichChoices` has anything to add. */
export const needsRichChoices = ({ choices }: Question<"ask">) =>
  choices.length > MOST_WITHOUT_FILTER || choices.some(({ preview }) => preview);

interface AskControlsProps {
  card: CardState;
  question: Question<"ask">;
  /** Draws the choices. @default a plain list */
  List?: ComponentType<ChoicesProps>;
  /** A click on a choice, where only one can be picked. */
  onChoose: (label: string) => void;
}

/** The choices of an `ask`, and its field for other words. */
export function AskControls({ card, question, onChoose, List = Choices }: AskControlsProps) {
  const { multiple, allowFreeform, choices } = question;
  const label = choices.length ? card.labels.otherAnswer : card.labels.yourAnswer;
  const picked = picksOf(card);
  const issuesId = useId();
  const isInvalid = card.issues.length > 0 || undefined;
  const control = { "aria-invalid": isInvalid, "aria-describedby": isInvalid && issuesId };

  function toggle(choice: string, isPicked: boolean) {
    const all = choices.map(({ label }) => label);
    card.edit({ ...askDraft(toggled(all, picked, choice, isPicked)), excluded: false });
  }

  return (
    <div data-askback="field" data-layout="bare">
      {choices.length > 0 && (
        <List
          choices={choices}
          multiple={multiple}
          control={multiple ? control : undefined}
          picked={picked}
          onToggle={multiple ? toggle : onChoose}
        />
      )}
      {allowFreeform && (
        <textarea
          {...control}
          data-askback="input"
          dir="auto"
          rows={1}
          aria-label={label}
          placeholder={label}
          value={card.note}
          onChange={({ target }) => {
            // Where there is one answer, these words take the place of a pick.
            card.edit({ note: target.value, excluded: false, ...(!multiple && askDraft([])) });
            // The field grows with its text, and would push Submit out of view.
            reveal(target.form?.querySelector("[data-askback=actions]"));
          }}
          onKeyDown={(event) => {
            // A phone's keyboard has no Shift+Enter, so there Enter is the only way to a new line.
            if (!isSendKey(event) || globalThis.matchMedia?.("(pointer:coarse)").matches) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
      )}
      <Issues issues={card.issues} id={issuesId} />
    </div>
  );
}
