import type { KeyboardEvent } from "react";
import { cardLabels } from "../../labels/cards";
import { useLabels } from "../../lib/settings";
import { useBusy, type ControlProps } from "./controls";

export interface ChoiceRow {
  label: string;
  /** What `picked` holds for it. @default its label */
  key?: string;
  description?: string;
  recommended?: boolean;
  preview?: string;
  /** The id of an element that tells more about it. */
  describedBy?: string;
}

export interface ChoicesProps {
  choices: ChoiceRow[];
  /** Draws checkboxes. Otherwise each choice is a button. */
  multiple?: boolean;
  picked: string[];
  onToggle: (key: string, isPicked: boolean) => void;
  control?: Partial<ControlProps>;
  /** Makes the list one stop for Tab, since the arrow keys move within it. */
  oneTabStop?: boolean;
}

/** With more choices than this, there is a filter. */
export const MOST_WITHOUT_FILTER = 12;

/** `picked` with one choice added or taken out, in the order of the list. */
export function toggled(all: string[], picked: string[], key: string, isPicked: boolean): string[] {
  const before = new Set(picked);
  return all.filter((other) => (other === key ? isPicked : before.has(other)));
}

export function Choices({ choices, multiple, picked, onToggle, control, oneTabStop }: ChoicesProps) {
  const labels = useLabels(cardLabels);
  const busy = useBusy();
  return (
    <div data-askback="choices" onKeyDown={onKeyDown}>
      {choices.map(({ label, key = label, description, recommended, describedBy }, index) => {
        const isPicked = picked.includes(key);
        const shared = { "aria-disabled": busy, tabIndex: oneTabStop && index > 0 ? -1 : undefined };
        const content = (
          <>
            <span data-askback="choice-text">
              <span>
                <bdi>{label}</bdi> {recommended && <span data-askback="badge">{labels.recommended}</span>}
              </span>{" "}
              {description && (
                <span data-askback="hint" dir="auto">
                  {description}
                </span>
              )}
            </span>
            {index < 9 && <span data-askback="number" data-key={index + 1} aria-hidden />}
          </>
        );
        return multiple ? (
          <label key={index} data-askback="choice">
            <input
              {...shared}
              type="checkbox"
              data-askback="checkbox"
              aria-describedby={control?.["aria-describedby"] ?? describedBy}
              aria-invalid={control?.["aria-invalid"]}
              checked={isPicked}
              onChange={() => onToggle(key, !isPicked)}
            />
            {content}
          </label>
        ) : (
          <button
            {...shared}
            key={index}
            type="button"
            data-askback="choice"
            aria-describedby={describedBy}
            aria-pressed={picked.length > 0 ? isPicked : undefined}
            onClick={() => onToggle(key, !isPicked)}
          >
            {content}
          </button>
        );
      })}
    </div>
  );
}

/** Arrows, Home and End only move. A number key clicks, so it meets the same guard as a pointer does. */
function onKeyDown(event: KeyboardEvent<HTMLElement>) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const controls = [...event.currentTarget.querySelectorAll<HTMLElement>("button,input")];
  const here = controls.indexOf(event.target as HTMLElement);
  const moveTo = { ArrowDown: (here + 1) % controls.length, ArrowUp: here - 1, Home: 0, End: -1 }[event.key];
  const numbered = event.repeat ? undefined : controls[Number(event.key) - 1];
  const next = moveTo === undefined ? numbered : controls.at(moveTo);
  if (!next) return;
  event.preventDefault();
  next.focus();
  numbered?.click();
}
