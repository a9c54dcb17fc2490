import { useState } from "react";
import type { ToolItem } from "#core/protocol/types";
import { asError } from "../../hooks/use-chat-source";
import { panelLabels } from "../../labels/panel";
import { announce } from "../../lib/announce";
import { useLabels } from "../../lib/settings";
import { SmallButton } from "./SmallButton";
import type { RowFunctions } from "./types";

interface GrantNoteProps {
  grant: NonNullable<ToolItem["grant"]>;
  title: string;
  onRevoke: RowFunctions["onRevokeGrant"];
}

/** Says that a call ran without asking, and offers to be asked again from now on. */
export function GrantNote({ grant, title, onRevoke }: GrantNoteProps) {
  const labels = useLabels(panelLabels);
  const [outcome, setOutcome] = useState<"revoked" | Error>();

  async function revoke(note: HTMLElement | null) {
    try {
      await onRevoke?.(grant.id);
      // The button is about to go.
      if (note?.contains(document.activeElement)) note.focus({ preventScroll: true });
      setOutcome("revoked");
      announce(labels.grantRevoked);
    } catch (thrown) {
      setOutcome(asError(thrown));
    }
  }

  return (
    <div data-askback="panel-grant" tabIndex={-1}>
      <span>
        {labels.allowedByGrant}: <bdi>{grant.scope ? `${title} (${grant.scope})` : title}</bdi>
      </span>
      {outcome === "revoked" && <span>{labels.grantRevoked}</span>}
      {outcome !== "revoked" && onRevoke && (
        <SmallButton data-variant="quiet" onClick={(event) => revoke(event.currentTarget.parentElement)}>
          {labels.revokeCall}
        </SmallButton>
      )}
      {outcome instanceof Error && <span role="alert">{labels.requestError(outcome)}</span>}
    </div>
  );
}
