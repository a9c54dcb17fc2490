import { useId, useMemo, useRef, useState, type KeyboardEvent, type SyntheticEvent } from "react";
import { choiceLabels } from "../../labels/choices";
import { isComposing } from "../../lib/keys";
import { useLabels, useLocale } from "../../lib/settings";
import { Markdown } from "../../markdown/Markdown";
import { Choices, MOST_WITHOUT_FILTER, type ChoiceRow, type ChoicesProps } from "./Choices";
import { Button } from "./controls";

/** How many rows are drawn until the person asks for all. Hundreds would slow down each key in the filter. */
const FIRST_ROWS = 50;

/** So that "muller" finds "Müller", and full-width letters find plain ones. */
const searchable = (text: string) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/ß/g, "ss");

/** Choices that have previews, or are so many that they need a filter. */
export function RichChoices(props: ChoicesProps) {
  return props.choices.length > MOST_WITHOUT_FILTER ? <Filtered {...props} /> : <Previewed {...props} />;
}

function Filtered({ choices, control, ...props }: ChoicesProps) {
  const labels = useLabels(choiceLabels);
  const locale = useLocale();
  const statusId = useId();
  const root = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const texts = useMemo(
    () => choices.map((row) => searchable(`${row.label} ${row.description ?? ""}`)),
    [choices],
  );

  const words = searchable(query).split(/\s+/);
  const matches = choices.filter((_, index) => words.every((word) => texts[index]?.includes(word)));
  // What is recommended must be seen without a search.
  const ordered = [...matches].sort((a, b) => Number(!!b.recommended) - Number(!!a.recommended));
  const shown = showsAll ? ordered : ordered.slice(0, FIRST_ROWS);
  const picked = new Set(props.picked);
  const pickedLabels = choices.filter(({ label, key = label }) => picked.has(key)).map(({ label }) => label);
  const count = (rows: ChoiceRow[]) => rows.length.toLocaleString(locale);

  function focusRow(index: number) {
    const rows = root.current?.querySelectorAll<HTMLElement>("button[data-askback=choice],[type=checkbox]");
    rows?.item(index)?.focus();
  }

  /** Enter goes to the list as the down arrow does. It must not send the card from a half-typed search. */
  function enterList(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent) || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
    event.preventDefault();
    focusRow(0);
  }

  return (
    <div data-askback="filter" ref={root}>
      <input
        {...control}
        type="search"
        data-askback="input"
        dir="auto"
        autoComplete="off"
        // In a form, the field's own label names it.
        aria-label={control?.id ? undefined : labels.filterChoices}
        aria-describedby={[control?.["aria-describedby"], statusId].join(" ").trim()}
        placeholder={labels.filterChoices}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setShowsAll(false);
        }}
        onKeyDown={enterList}
      />
      {shown.length > 0 && <Previewed {...props} choices={shown} oneTabStop />}
      <div data-askback="filter-status">
        <span data-askback="hint" id={statusId} role="status" dir="auto">
          {matches.length > 0 ? labels.choiceCount(count(matches), count(choices)) : labels.noMatches}
          {pickedLabels.length > 0 && ` · ${labels.pickedChoices(pickedLabels.join(", "))}`}
        </span>
        {shown.length < matches.length && (
          <Button
            variant="quiet"
            data-size="small"
            onClick={() => {
              focusRow(shown.length - 1);
              setShowsAll(true);
            }}
          >
            {labels.showAllChoices(count(matches))}
          </Button>
        )}
      </div>
    </div>
  );
}

function Previewed(props: ChoicesProps) {
  const { choices, picked } = props;
  const id = useId();
  const [pointedAt, setPointedAt] = useState<ChoiceRow["label"]>();
  if (!choices.some(({ preview }) => preview)) return <Choices {...props} />;

  const current =
    choices.find(({ label }) => label === pointedAt) ??
    choices.find(({ label, key = label }) => picked.includes(key)) ??
    choices.find(({ recommended, preview }) => recommended && preview) ??
    choices.find(({ preview }) => preview);

  function follow({ target }: SyntheticEvent) {
    const row = (target as Element).closest("[data-askback=choice]");
    if (row?.parentElement) setPointedAt(choices[[...row.parentElement.children].indexOf(row)]?.label);
  }

  const rows = choices.map((choice, index) => ({
    ...choice,
    describedBy: choice.preview && `${id}${index}`,
  }));
  return (
    <div data-askback="previewed" onFocus={follow} onPointerOver={follow}>
      <Choices {...props} choices={rows} />
      {/* All are drawn in one place, so that the card keeps its height as the pointer moves. */}
      <div data-askback="previews">
        {rows.map(
          ({ label, preview, describedBy }) =>
            preview && (
              <div
                key={label}
                data-askback="preview"
                data-current={label === current?.label ? "" : undefined}
              >
                <bdi data-askback="hint">{label}</bdi>
                <div id={describedBy}>
                  <Markdown text={preview} />
                </div>
              </div>
            ),
        )}
      </div>
    </div>
  );
}
