import { isBackground } from "#core/protocol/access";
import type { Question } from "#core/question/types";
import { panelLabels } from "../../labels/panel";
import { useLabels } from "../../lib/settings";
import { isClosedByMessage } from "../../lib/superseding";
import type { useControls } from "./RunStatus";
import { SmallButton } from "./SmallButton";
import type { PanelChat } from "./types";

/** The requests that a message would be queued behind. There are none if it would answer a question instead. */
export function heldBy({ activeRun, pending }: PanelChat): Question[] {
  if (!activeRun || pending.some(isClosedByMessage)) return [];
  return pending.filter((question) => !isBackground(question));
}

interface HeldUpProps {
  /** For the field that this describes. */
  id: string;
  chat: PanelChat;
  requests: Question[];
  controls: ReturnType<typeof useControls>;
}

/** Without this, "Never mind" would wait in the queue while the request is approved. */
export function HeldUp({ id, chat: { withdraw }, requests, controls }: HeldUpProps) {
  const labels = useLabels(panelLabels);
  const withdrawAll = () => Promise.all(requests.map((question) => withdraw?.(question.id)));
  return (
    <div data-askback="panel-held">
      <span id={id} data-askback="hint">
        {labels.messageWaits}
      </span>
      {withdraw && (
        <SmallButton onClick={() => controls.attempt(withdrawAll)}>
          {labels.withdrawRequests(requests.length)}
        </SmallButton>
      )}
    </div>
  );
}
