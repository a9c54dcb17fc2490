import { Fragment, useMemo, useState } from "react";
import type { Diff } from "#core/question/types";
import { diffLabels } from "../../labels/diff";
import { useLabels, useLocale } from "../../lib/settings";
import { compareLines, foldUnchanged, type Change, type Line } from "./diff-lines";
import { Exact, marked } from "./JsonView";

const SIGNS: Record<Change, string> = { added: "+", removed: "−" };

/** The lines that differ. Signs, and words for a screen reader, say all that the colours do. */
export function DiffView({ diff: { title, before, after } }: { diff: Diff }) {
  const labels = useLabels(diffLabels);
  const locale = useLocale();
  const lines = useMemo(() => compareLines(before, after), [before, after]);
  const sections = useMemo(() => foldUnchanged(lines), [lines]);
  const count = (change: Change) =>
    lines.filter((line) => line.change === change).length.toLocaleString(locale);
  return (
    <div data-askback="diff" role="group" aria-label={title || labels.changes}>
      <div data-askback="diff-header">
        <span data-askback="label">
          <Exact text={title || labels.changes} />
        </span>
        <span data-askback="hint">
          {before === after ? labels.noChanges : labels.diffSummary(count("added"), count("removed"))}
        </span>
      </div>
      {sections.map(({ folded, lines }, index) =>
        folded ? <Unchanged key={index} lines={lines} /> : <Lines key={index} lines={lines} />,
      )}
    </div>
  );
}

/** Drawn only once it is opened, since it may be most of a long file. */
function Unchanged({ lines }: { lines: Line[] }) {
  const labels = useLabels(diffLabels);
  const locale = useLocale();
  const [open, setOpen] = useState(false);
  return (
    <details data-askback="details" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary data-askback="summary">{labels.unchangedLines(lines.length.toLocaleString(locale))}</summary>
      {open && <Lines lines={lines} />}
    </details>
  );
}

function Lines({ lines }: { lines: Line[] }) {
  const labels = useLabels(diffLabels);
  const names: Record<Change, string> = { added: labels.lineAdded, removed: labels.lineRemoved };
  return lines.map(({ change, number, text, words = [{ text, changed: false }], lacksLineBreak }, index) => (
    <div key={index} data-askback="diff-line" data-change={change} data-number={number} dir="ltr">
      <span role={change && "img"} aria-label={change && names[change]}>
        {change && SIGNS[change]}
      </span>
      <span>
        {words.map((word, index) => {
          const Tag = !word.changed ? Fragment : change === "added" ? "ins" : "del";
          return <Tag key={index}>{marked(word.text)}</Tag>;
        })}{" "}
        {lacksLineBreak && <span data-askback="badge">{labels.noLineBreak}</span>}
      </span>
    </div>
  ));
}
