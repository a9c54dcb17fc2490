import { UNSEEN } from "#core/question/text/unseen";
import type { Json } from "askback";
import { isRecord } from "#core/json";

const ORDINARY = String.raw`[\t\n]|\r\n`;
/** One joiner is part of spelling in some scripts and in emoji, and one selector gives an emoji its colour. */
const SPELLING = String.raw`(?<=(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}])[\p{L}\p{M}\p{So}\p{Sk}])[\u200c\u200d]|(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]`;

/** What a card marks. */
export const HIDDEN = new RegExp(`((?!${ORDINARY}|${SPELLING})${UNSEEN})`, "u");

/** Text that would pass for another type, or whose edges would not show. */
const NEEDS_QUOTES = /^(true|false|null|-?\d+(\.\d+)?|\[\]|\{\}|"")$|^\s|\s$/;

/** Each level takes some width. Past this many, a phone would have none left for the value. */
const LEVELS = 4;

const memberOf = (record: unknown, key: string) => (isRecord(record) ? record[key] : undefined);

/** The part of a JSON Schema that describes one key. */
export const propertyOf = (schema: unknown, key: string) => memberOf(memberOf(schema, "properties"), key);

/** What people read for a key: its title in the schema, or else the key itself. */
export function titleOf(schema: unknown, key: string): string {
  const title = memberOf(propertyOf(schema, key), "title");
  return (typeof title === "string" && title) || key;
}

interface JsonViewProps {
  value: Json;
  /** Gives keys their titles. */
  schema?: unknown;
  level?: number;
}

/** A value shown whole and exactly: nothing is cut, rounded or read as Markdown. */
export function JsonView({ value, schema, level = 0 }: JsonViewProps) {
  if (typeof value === "string" && value) {
    const text = <Exact text={value} />;
    return NEEDS_QUOTES.test(value) ? <q>{text}</q> : text;
  }
  if (typeof value !== "object" || !value || !Object.keys(value).length || level >= LEVELS) {
    return (
      <code data-askback="literal" dir="ltr">
        {marked(JSON.stringify(value))}
      </code>
    );
  }
  if (Array.isArray(value)) {
    return (
      <ol data-askback="items">
        {value.map((item, index) => (
          <li key={index}>
            <JsonView value={item} schema={memberOf(schema, "items")} level={level + 1} />
          </li>
        ))}
      </ol>
    );
  }
  return (
    <dl data-askback="values">
      {Object.entries(value).map(([key, item]) => (
        <div
          key={key}
          data-askback="entry"
          data-nested={typeof item === "object" && item && Object.keys(item).length ? "" : undefined}
        >
          <dt data-askback="key">
            <Exact text={titleOf(schema, key)} />
          </dt>
          <dd data-askback="value">
            <JsonView value={item} schema={propertyOf(schema, key)} level={level + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Text in which nothing hides. */
export const Exact = ({ text }: { text: string }) => <bdi>{marked(text)}</bdi>;

export const marked = (text: string) =>
  text.split(HIDDEN).map((part, index) =>
    index % 2 ? (
      <span key={index} data-askback="badge" data-tone="warning">
        U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}
      </span>
    ) : (
      part
    ),
  );
