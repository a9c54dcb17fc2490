import { isDay } from "../dates";
import { expectedFault, type Fault } from "../issues";
import type { FormField, FormValue } from "../types";
import { isBlank } from "../values";

type FieldReading = { ok: true; value: FormValue | undefined } | { ok: false; issue: Fault };

/**
 * Full-width forms and the digits of every script, as ASCII. Not NFKC throughout, which would read 10² as 102.
 */
export function toAscii(text: string): string {
  return text
    .replace(/[\uff01-\uff5e]/g, (char) => char.normalize("NFKC"))
    .replace(/\p{Nd}/gu, digitValue)
    .replace(/\p{Cf}/gu, "")
    .trim();
}

/** Unicode lays digits out in runs of ten from zero, so a digit's value is the count of digits before it. */
function digitValue(digit: string): string {
  const codePoint = digit.codePointAt(0) as number;
  let digitsBefore = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(codePoint - digitsBefore - 1))) digitsBefore++;
  return String(digitsBefore % 10);
}

/** Turns what a person typed into a field's value. Bounds and formats are left to `checkAnswer`. */
export function readField(field: FormField, typed: string, locale?: string): FieldReading {
  if (isBlank(typed)) return { ok: true, value: undefined };
  const value = readValue(field, typed, locale);
  return typeof value === "object" ? { ok: false, issue: value } : { ok: true, value };
}

function readValue(field: FormField, typed: string, locale?: string): string | number | Fault {
  if (field.type === "number" || field.type === "integer")
    return readNumber(toAscii(typed), field.type, locale);
  const format = field.type === "string" ? field.format : undefined;
  switch (format) {
    case "date":
    case "date-time":
      return readDate(toAscii(typed), format);
    case "email":
      // A browser's "Copy link" gives an address with its scheme.
      return toAscii(typed).replace(/^mailto:/i, "");
    case "uri":
      // Only the scheme, since a path may hold full-width characters on purpose.
      return typed.trim().replace(/^.*?[:：][/／]*/, toAscii);
    default:
      return typed.trim();
  }
}

function ambiguous(expected: string, example: string, advice = example): Fault {
  return {
    code: "ambiguous",
    message: `This can be read in two ways. Write it like ${advice}.`,
    expected,
    example,
  };
}

/** 1,234 or 1.234: a thousand to some, and one and a bit to others. */
const ONE_MARK = /^-?[1-9]\d{0,2}([.,])\d{3}$/;
/** Digits in groups, such as 1 234 567 or India's 12,34,567, and then decimals after another mark. */
const GROUPED = /^(-?[1-9]\d{0,2}([ .,])(?:\d\d\d?\2)*\d{3})(?!\2)([.,]\d*)?$/;
const PLAIN_NUMBER = /^-?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

function readNumber(typed: string, type: "number" | "integer", locale?: string): number | Fault {
  const decimalMark = (1.5).toLocaleString(locale).includes(",") ? "," : ".";
  const text = typed
    .replace(/^\+\s*(?=\d)/, "")
    .replace(/^[-−]\s*/, "-")
    .replace(/[\s'’٬]+/g, " ")
    // An Arabic keyboard has a comma of its own, and Arabic has a decimal mark of its own.
    .replaceAll("،", ",")
    .replace("٫", decimalMark);

  // Only the locale's own decimal mark in a number, or the other mark in a whole number, has one reading.
  const loneMark = ONE_MARK.exec(text)?.[1];
  const isDecimal = loneMark === decimalMark;
  if (loneMark && isDecimal && type === "integer") return ambiguous(type, "1234");
  if (loneMark && !isDecimal && type === "number") {
    return ambiguous(type, `1234${decimalMark}5`, `1234 or 1${decimalMark}234`);
  }

  const plain = (isDecimal ? text : removeGroupMarks(text)).replace(",", ".");
  // Past the safe range, digits would change without a word.
  const isExact = Math.abs(Number(plain)) <= Number.MAX_SAFE_INTEGER;
  return PLAIN_NUMBER.test(plain) && isExact ? Number(plain) : expectedFault("invalid_type", type);
}

function removeGroupMarks(text: string): string {
  const [, whole, , decimals = ""] = GROUPED.exec(text) ?? [];
  return whole ? whole.replace(/[ .,]/g, "") + decimals : text;
}

/** Three numbers with separators between them, and whatever follows. */
const DATE_PARTS = /^(\d+) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d+)日?[T, ]*(.*)$/i;

function readDate(text: string, format: "date" | "date-time"): string | Fault {
  const example = format === "date" ? "2030-12-31" : "2030-12-31 14:30";
  const invalid = expectedFault("invalid_format", format);
  const [, first, second, third, time = ""] = DATE_PARTS.exec(text) ?? [];
  if (!first || !second || !third) return invalid;
  // In 03.04.27, the year may stand first or last, and its century is a guess. A date input makes it 0027.
  if (Number(first) < 1000 && Number(third) < 1000) {
    return { code: "invalid_format", message: `Write the year with four digits, like ${example}.`, example };
  }

  let [year, month, dayOfMonth] = [first, second, third];
  if (third.length === 4) {
    const isDayFirst = Number(first) > 12;
    if (!isDayFirst && Number(second) <= 12 && Number(first) !== Number(second))
      return ambiguous(format, example);
    [year, month, dayOfMonth] = isDayFirst ? [third, second, first] : [third, first, second];
  }
  const day = `${year}-${month.padStart(2, "0")}-${dayOfMonth.padStart(2, "0")}`;
  if (!isDay(day)) return invalid;
  if (format === "date") return time ? invalid : day;

  if (!/^\d\d?:/.test(time)) return invalid;
  // With no offset, the time is that of the device on which it was typed.
  const moment = new Date(`${day}T${time.replace(/^\d:/, "0$&")}`);
  return Number.isNaN(moment.getTime()) ? invalid : moment.toISOString();
}
