import type { Json, Question } from "askback";
import { isRecord } from "#core/json";
import { approvalLabels } from "../../labels/approval";
import { shorten } from "../../lib/excerpt";
import { useLabels } from "../../lib/settings";
import { Exact, titleOf } from "../cards/JsonView";

const MOST_ENTRIES = 4;
const LONGEST_VALUE = 80;

function brief(value: Json): string {
  const isWords = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
  const text = isWords
    ? value.join(", ")
    : typeof value === "string" && value
      ? value
      : JSON.stringify(value);
  return shorten(text, LONGEST_VALUE);
}

/** Enough of a call to tell it from its neighbours. An ellipsis shows where there is more. */
export function Gist({ question }: { question: Question<"approval"> }) {
  const labels = useLabels(approvalLabels);
  const input = question.input;
  if (question.diff?.title) return <Exact text={question.diff.title} />;
  if (!isRecord(input)) return <Exact text={brief(input)} />;
  const entries = Object.entries(input);
  return (
    <span data-askback="gist">
      {entries.slice(0, MOST_ENTRIES).map(([key, value]) => (
        <span key={key}>
          <span data-askback="key">
            <Exact text={titleOf(question.inputSchema, key)} />
          </span>{" "}
          <Exact text={brief(value)} />{" "}
        </span>
      ))}
      {entries.length > MOST_ENTRIES && "…"}
      {entries.length === 0 && labels.noInput}
    </span>
  );
}
