import type { FormField, FormSchema } from "askback";
import { optionsOf } from "#core/question/fields";
import { isSecretField, SECRET_MASK } from "#core/question/secrets";
import type { FormValue, FormValues } from "#core/question/types";
import { formLabels, type FormLabels } from "../../labels/forms";
import { useLabels, useLocale } from "../../lib/settings";
import { Abridged } from "./Receipt";

/** A form's answer, as its receipt lists it. */
export function FormRecord({ schema, values }: { schema: FormSchema; values: FormValues }) {
  const labels = useLabels(formLabels);
  const locale = useLocale();
  const answered = Object.entries(schema.properties).filter(([name]) => Object.hasOwn(values, name));
  return (
    <dl data-askback="values">
      {answered.map(([name, field]) => (
        <div key={name} data-askback="entry">
          <dt data-askback="key">
            <bdi>{field.title || name}</bdi>
          </dt>
          <dd data-askback="value">
            <Abridged text={valueText(field, values[name] ?? "", locale, labels) || "—"} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function valueText(
  field: FormField,
  value: FormValue,
  locale: string | undefined,
  labels: FormLabels,
): string {
  // The code that asked holds the real value in its closed question, and may well hand that to a card.
  if (isSecretField(field)) return SECRET_MASK;
  if (Array.isArray(value)) return value.map((item) => valueText(field, item, locale, labels)).join(", ");
  if (typeof value === "boolean") return value ? labels.yes : labels.no;
  if (typeof value === "number") {
    // A year or a postcode reads wrongly with a separator in it.
    return value.toLocaleString(locale, { maximumFractionDigits: 20, useGrouping: field.type !== "integer" });
  }
  const format = field.type === "string" && field.format;
  if (format === "date" || format === "date-time") return dateText(value, format, locale);
  return optionsOf(field)?.find((option) => option.const === value)?.title || value;
}

function dateText(value: string, format: "date" | "date-time", locale: string | undefined): string {
  const date = new Date(value);
  // Formatted, the year 0027 would read as 27, which passes for 2027.
  if (!(date.getUTCFullYear() >= 1000)) return value;
  const time = format === "date" ? ({ timeZone: "UTC" } as const) : ({ timeStyle: "short" } as const);
  return date.toLocaleString(locale, { dateStyle: "medium", ...time });
}
