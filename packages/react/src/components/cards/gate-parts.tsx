// What approvals and reviews have in common.
import type { Question } from "askback";
import { approvalLabels } from "../../labels/approval";
import { useLabels } from "../../lib/settings";
import { Button } from "./controls";
import { Exact } from "./JsonView";

interface GateProps {
  question: Question<"approval" | "review">;
}

/** Says in words what the red says. */
export function DangerBadge({ question }: GateProps) {
  const labels = useLabels(approvalLabels);
  if (question.tone !== "danger") return null;
  return (
    <span data-askback="badge" data-tone="danger">
      {labels.danger}
    </span>
  );
}

/** A model may have written it, so it is set apart from the app's own words. */
export function Reason({ question }: GateProps) {
  if (!question.reason) return null;
  return (
    <blockquote data-askback="reason">
      <Exact text={question.reason} />
    </blockquote>
  );
}

export function ApproveButton({ question, onClick }: GateProps & { onClick: () => void }) {
  const labels = useLabels(approvalLabels);
  return (
    <Button variant="primary" data-tone={question.tone} onClick={onClick}>
      {question.approveLabel || labels.approve}
    </Button>
  );
}
