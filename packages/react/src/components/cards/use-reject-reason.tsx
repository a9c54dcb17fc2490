import { useState } from "react";
import { approvalLabels } from "../../labels/approval";
import { useLabels } from "../../lib/settings";
import { Button } from "./controls";

/** The box for the reason of a rejection, and the button that stands for it until it is wanted. */
export function useRejectReason(note: string, setNote: (note: string) => void) {
  const labels = useLabels(approvalLabels);
  const [requested, setRequested] = useState(false);
  if (!requested && !note) {
    const button = (
      <Button variant="quiet" data-aside="reason" onClick={() => setRequested(true)}>
        {labels.addReason}
      </Button>
    );
    return { button };
  }
  const box = (
    <textarea
      data-askback="input"
      dir="auto"
      rows={1}
      // Not when a reload brings a note back: a card never takes focus unasked.
      autoFocus={requested}
      aria-label={labels.rejectReason}
      placeholder={labels.rejectReason}
      value={note}
      onChange={({ target }) => {
        setRequested(true);
        setNote(target.value);
      }}
    />
  );
  return { box };
}
