import type { Issue } from "askback";
import { useId, type ReactNode } from "react";
import { Issues, type ControlProps } from "./controls";

interface FieldProps {
  label: string;
  help?: ReactNode;
  /** Stands beside the label, such as "required". */
  mark?: string | false;
  issues: Issue[];
  /** A `group` holds several controls; a `checkbox` goes before its label. */
  layout?: "group" | "checkbox";
  children: (control: ControlProps) => ReactNode;
}

/** Ties a label, help and issues to a control. */
export function Field({ label, help, mark, issues, layout, children }: FieldProps) {
  const id = useId();
  const invalid = issues.length > 0 || undefined;
  const control = children({
    id,
    "aria-invalid": invalid,
    "aria-describedby": [help && `${id}h`, invalid && `${id}i`].filter(Boolean).join(" ") || undefined,
  });
  const grouped = layout === "group";
  return (
    <div
      data-askback="field"
      data-layout={layout}
      role={grouped ? "group" : undefined}
      aria-labelledby={grouped ? `${id}l` : undefined}
    >
      {layout === "checkbox" && control}
      <div>
        <label data-askback="label" id={`${id}l`} htmlFor={grouped ? undefined : id} dir="auto">
          {label}
        </label>{" "}
        {mark && <span data-askback="hint">{mark}</span>}
      </div>
      {help && (
        <p data-askback="hint" id={`${id}h`} dir="auto">
          {help}
        </p>
      )}
      {layout !== "checkbox" && control}
      <Issues issues={issues} id={`${id}i`} />
    </div>
  );
}
