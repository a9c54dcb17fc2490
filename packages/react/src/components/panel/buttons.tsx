import { useEffect, useState, type ButtonHTMLAttributes } from "react";
import { panelLabels } from "../../labels/panel";
import { announce } from "../../lib/announce";
import { useLabels } from "../../lib/settings";
import { Icon, type IconName } from "./Icon";

type ButtonProps = ButtonHTMLAttributes<HTMLButtonElement>;

export const IconButton = ({ icon, label, ...props }: ButtonProps & { icon: IconName; label: string }) => (
  <button type="button" data-askback="button" data-icon={icon} aria-label={label} title={label} {...props}>
    <Icon name={icon} />
  </button>
);

/** How long the button shows whether copying worked. */
const OUTCOME_MS = 2000;

export function CopyButton({ label, text }: { label: string; text: string }) {
  const labels = useLabels(panelLabels);
  const [outcome, setOutcome] = useState<"done" | "failed">();

  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), OUTCOME_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("done");
      announce(labels.copied);
    } catch {
      // The browser refused, or has no clipboard for a page on plain HTTP.
      setOutcome("failed");
      announce(labels.copyFailed);
    }
  }

  const title = outcome ? { done: labels.copied, failed: labels.copyFailed }[outcome] : label;
  return (
    <IconButton icon={outcome ?? "copy"} label={label} title={title} data-variant="quiet" onClick={copy} />
  );
}
