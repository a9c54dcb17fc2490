import { useId, useState } from "react";
import { approvalLabels } from "../../labels/approval";
import { batchLabels } from "../../labels/batch";
import { wordingOf } from "../../lib/outcome";
import { useLabels } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { ApprovalCall, grantText, isEditing } from "../cards/ApprovalCall";
import { ApprovalEditor } from "../cards/ApprovalEditor";
import { Button, useBusy } from "../cards/controls";
import { Field } from "../cards/Field";
import { DiffView } from "../cards/DiffView";
import { Reason } from "../cards/gate-parts";
import { Exact } from "../cards/JsonView";
import { Gist } from "./Gist";
import type { ApprovalState } from "./members";

/** One call in a list: ticked to be approved, and one click from being shown whole. */
export function ApprovalRow({ card, showsText }: { card: ApprovalState; showsText: boolean }) {
  const { question } = card;
  const labels = useLabels(batchLabels);
  const approvalWords = useLabels(approvalLabels);
  const id = useId();
  const [opened, setOpened] = useState(false);
  // What an edit changed, and why one was refused, must not be folded out of sight.
  const mustShow = isEditing(card) || card.issues.length > 0;
  const isOpen = opened || mustShow;

  return (
    <li data-askback="row" data-excluded={card.excluded ? "" : undefined}>
      <label data-askback="row-pick">
        <input
          type="checkbox"
          data-askback="checkbox"
          aria-labelledby={id}
          aria-disabled={useBusy()}
          checked={!card.excluded}
          onChange={({ target }) => card.edit({ excluded: !target.checked })}
        />
      </label>
      <div data-askback="row-text" id={id}>
        {showsText && <Markdown text={wordingOf(question, card.labels)} />}
        <Gist question={question} />
        {!isOpen && <Reason question={question} />}
        {card.draftText && (
          <span data-askback="badge" data-tone="warning">
            {labels.edited}
          </span>
        )}
        {card.remember && !isEditing(card) && <span data-askback="badge">{approvalWords.alwaysAllow}</span>}
        {card.error && <p data-askback="issue">{card.labels.unsentDraft}</p>}
      </div>
      <Button
        variant="quiet"
        data-size="small"
        aria-expanded={isOpen}
        aria-describedby={id}
        aria-disabled={useBusy() || mustShow || undefined}
        onClick={() => setOpened(!opened || mustShow)}
      >
        {labels.details}
      </Button>
      {isOpen && (
        <div data-askback="row-details">
          <ApprovalCall
            card={card}
            question={question}
            diff={question.diff && <DiffView diff={question.diff} />}
            editor={isEditing(card) && <ApprovalEditor card={card} question={question} />}
          />
          {question.remember && !isEditing(card) && (
            <Field
              label={approvalWords.alwaysAllow}
              help={<Exact text={grantText(question, approvalWords)} />}
              layout="checkbox"
              issues={[]}
            >
              {(control) => (
                <input
                  {...control}
                  type="checkbox"
                  data-askback="checkbox"
                  checked={!!card.remember}
                  onChange={({ target }) => card.edit({ remember: target.checked })}
                />
              )}
            </Field>
          )}
        </div>
      )}
    </li>
  );
}
