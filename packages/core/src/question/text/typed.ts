import type { FormField, FormValue } from "../types";
import { isBlank, isDay, wanted, type Fault } from "../validate";

type Read = { ok: true; value: FormValue | undefined } | { ok: false; issue: Fault };

/**
 * Full-width forms and the digits of every script, as ASCII. Not NFKC throughout, which would read 10² as 102.
 */
export const toAscii = (text: string) =>
  text
    .replace(/[\uff01-\uff5e]/g, (char) => char.normalize("NFKC"))
    .replace(/\p{Nd}/gu, (char) => {
      // Unicode lays digits out in runs of ten, from zero.
      let back = 0;
      while (/\p{Nd}/u.test(String.fromCodePoint((char.codePointAt(0) as number) - back - 1))) back++;
      return `${back % 10}`;
    })
    .replace(/\p{Cf}/gu, "")
    .trim();

/** Turns what a person typed into a field's value. Bounds and formats are left to `checkAnswer`. */
export function readField(field: FormField, typed: string, locale?: string): Read {
  const { type, format } = field as { type: string; format?: string };
  if (isBlank(typed)) return { ok: true, value: undefined };
  const value =
    type === "number" || type === "integer"
      ? readNumber(toAscii(typed), type, locale)
      : format === "date" || format === "date-time"
        ? readDate(toAscii(typed), format)
        : format === "email"
          ? toAscii(typed)
          : format === "uri"
            ? typed.trim().replace(/^.*?[:：][/／]*/, toAscii)
            : typed.trim();
  return typeof value === "object" ? { ok: false, issue: value } : { ok: true, value };
}

const ambiguous = (expected: string, example: string): Fault => ({
  code: "ambiguous",
  message: `This can be read in two ways. Write it like ${example}.`,
  expected,
});

function readNumber(typed: string, type: string, locale?: string): number | Fault {
  const point = /,/.test((1.5).toLocaleString(locale)) ? "," : ".";
  const text = typed
    .replace(/^\+\s*(?=\d)/, "")
    .replace(/^[-−]\s*/, "-")
    .replace(/[\s'’٬]+/g, " ")
    .replace("٫", point);
  // 1,234 is a thousand to some and one to others. Only the locale's own mark, or a whole number, settles it.
  const mark = /^-?[1-9]\d{0,2}([.,])\d{3}$/.exec(text)?.[1];
  if (mark && (mark === point) === (type === "integer"))
    return ambiguous(type, type === "integer" ? "1234" : `1234 or 1${point}234`);
  const grouped = mark !== point && /^(-?[1-9]\d{0,2}([ .,])(?:\d\d\d?\2)*\d{3})(?!\2)([.,]\d*)?$/.exec(text);
  const plain = (grouped ? grouped[1]?.replace(/[ .,]/g, "") + (grouped[3] ?? "") : text).replace(",", ".");
  // Past the safe range, digits would change without a word.
  return /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) && Math.abs(+plain) < 2 ** 53
    ? +plain
    : wanted("invalid_type", type);
}

function readDate(text: string, format: string): string | Fault {
  const [, a = "", b = "", c = "", rest = ""] =
    /^(\d+) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d+)日?[T ]*(.*)$/i.exec(text) ?? [];
  if (c[3] && +a < 13 && +b < 13 && +a !== +b) return ambiguous(format, "2030-12-31");
  const day = (c[3] ? (+a > 12 ? [c, b, a] : [c, a, b]) : [a, b, c]).map((n) => n.padStart(2, "0")).join("-");
  // With no offset, the time is that of the device on which it was typed.
  const time = new Date(`${day}T${rest.replace(/^\d:/, "0$&")}`).toJSON() as string | null;
  const value = format === "date" ? !rest && day : /^\d\d?:/.test(rest) && time;
  return value && /^\d{4}-\d\d-\d\d$/.test(day) && isDay(day) ? value : wanted("invalid_format", format);
}
