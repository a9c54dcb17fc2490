import fc from "fast-check";
import { expect, it } from "vitest";
import { readField } from "#core/question/text/typed";

function read(field, typed, locale = "en") {
  const result = readField(field, typed, locale);
  return result.ok ? result.value : `!${result.issue.code}`;
}

it.each([
  ["en", " 42 ", 42],
  ["en", "", undefined],
  ["en", "+ 7", 7],
  ["en", "−3.5", -3.5],
  ["en", ".5", 0.5],
  ["en", "1.234", 1.234],
  ["en", "1,5", 1.5],
  ["en", "1e-7", 1e-7],
  ["en", "1,234.5", 1234.5],
  ["en", "1,234,567", 1234567],
  ["en-IN", "12,34,567", 1234567],
  ["de", "1,5", 1.5],
  ["de", "1,234", 1.234],
  ["de", "1.5", 1.5],
  ["de", "0.125", 0.125],
  ["de", "1.234,5", 1234.5],
  ["de-CH", "1’234.5", 1234.5],
  ["fr", "1\u202f234,5", 1234.5],
  ["ja", "１２．５", 12.5],
  ["ja", "－３", -3],
  ["ar-EG", "١٢٫٥", 12.5],
  ["fa", "\u200e−۴۲", -42],
  ["hi", "४२", 42],
  ["en", "𝟜𝟚", 42],
  ["en", "1,234", "!ambiguous"],
  ["de", "1.234", "!ambiguous"],
  ...["1 2", "1,2,3", "1.2.3", "10²", "1½", "0x10", "Infinity", "5 kg", "-", "5'10", "9007199254740993"].map(
    (typed) => ["en", typed, "!invalid_type"],
  ),
])("reads a number in %s: %j", (locale, typed, expected) =>
  expect(read({ type: "number" }, typed, locale)).toBe(expected),
);

it.each([
  ["en", "1,000", 1000],
  ["de", "1.000", 1000],
  ["en", "1.000", "!ambiguous"],
  ["de", "1,000", "!ambiguous"],
])("reads a whole number in %s: %j", (locale, typed, expected) =>
  expect(read({ type: "integer" }, typed, locale)).toBe(expected),
);

it("never misreads a number that Intl wrote for the same locale", () => {
  const locale = fc.constantFrom(
    "en",
    "de",
    "fr",
    "es",
    "de-CH",
    "en-IN",
    "ar-EG",
    "fa",
    "bn",
    "my",
    "sv",
    "he",
  );
  const number = fc.tuple(fc.integer({ min: -1e8, max: 1e8 }), fc.constantFrom(1, 10, 1000, 1e5));
  fc.assert(
    fc.property(locale, number, (locale, [digits, scale]) => {
      const typed = (digits / scale).toLocaleString(locale, { maximumFractionDigits: 5 });
      const value = read({ type: "number" }, typed, locale);
      if (value === "!ambiguous")
        expect(typed).toMatch(/^\D*\d{1,3}[.,]\d{3}$|^\P{Nd}*\p{Nd}{1,3},\p{Nd}{3}$/u);
      else expect(value).toBe(digits / scale);
    }),
    { seed: 2, numRuns: 1500 },
  );
});

it.each([
  [" 2027-03-04 ", "2027-03-04"],
  ["2027/3/4", "2027-03-04"],
  ["２０２７年３月４日", "2027-03-04"],
  ["25.12.2027", "2027-12-25"],
  ["12/25/2027", "2027-12-25"],
  ["4/4/2027", "2027-04-04"],
  ["03/04/2027", "!ambiguous"],
  ["3/4/27", "!invalid_format"],
  ["2027-02-30", "!invalid_format"],
  ["2027-03-04 10:00", "!invalid_format"],
  ["tomorrow", "!invalid_format"],
])("reads a date: %j", (typed, expected) =>
  expect(read({ type: "string", format: "date" }, typed)).toBe(expected),
);

it.each([
  ["2027-03-04T09:30", new Date(2027, 2, 4, 9, 30).toJSON()],
  ["2027-03-04 9:30", new Date(2027, 2, 4, 9, 30).toJSON()],
  ["2027-03-04T09:30:00+02:00", "2027-03-04T07:30:00.000Z"],
  ["2027-03-04", "!invalid_format"],
  ["2027-03-04 9:30 pm", "!invalid_format"],
  ["2027-02-30 09:30", "!invalid_format"],
])("reads a date and time: %j", (typed, expected) =>
  expect(read({ type: "string", format: "date-time" }, typed)).toBe(expected),
);

it("narrows full-width letters in an address, and leaves text as it was written", () => {
  expect(read({ type: "string", format: "email" }, " ａ＠ｅｘａｍｐｌｅ．ｏｒｇ ")).toBe("a@example.org");
  expect(read({ type: "string", format: "uri" }, "ｈｔｔｐｓ：／／example.org/Ａ")).toBe(
    "https://example.org/Ａ",
  );
  expect(read({ type: "string" }, "\u3000１丁目 ")).toBe("１丁目");
});
