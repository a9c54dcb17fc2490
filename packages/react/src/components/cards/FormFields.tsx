import type { FormField, FormSchema, Issue } from "askback";
import type { ChangeEvent, SyntheticEvent } from "react";
import { optionsOf } from "#core/question/fields";
import { isSecretField } from "#core/question/secrets";
import type { FormValue } from "#core/question/types";
import { formLabels } from "../../labels/forms";
import type { CardState } from "../../lib/card-state";
import { formDraft, formDraftOf, isAboutOtherField, type FormDraft } from "../../lib/form-draft";
import { useLabels, useLocale } from "../../lib/settings";
import { MOST_WITHOUT_FILTER, toggled } from "./Choices";
import { Issues, type ControlProps } from "./controls";
import { Field } from "./Field";
import { RichChoices } from "./RichChoices";

/** The fields of a `form` question, tied to its card's draft. */
export function FormControls({ card, schema }: { card: CardState; schema: FormSchema }) {
  const draft = formDraftOf(schema, card);
  return (
    <FormFields
      schema={schema}
      draft={draft}
      issues={card.issues}
      onChange={(next) =>
        card.edit({ ...formDraft(schema, next), excluded: false }, isAboutOtherField(draft, next))
      }
    />
  );
}

interface FormFieldsProps {
  schema: FormSchema;
  draft: FormDraft;
  issues: Issue[];
  onChange: (draft: FormDraft, name: string) => void;
}

export function FormFields({ schema, draft, issues, onChange }: FormFieldsProps) {
  const labels = useLabels(formLabels);
  // A name helps autofill. But it also hides the form's own member of that name, such as `contains`.
  const nameOf = (name: string) => (name in HTMLFormElement.prototype ? undefined : name);
  return (
    <>
      {Object.entries(schema.properties).map(([name, field]) => {
        const required = field.type !== "boolean" && schema.required?.includes(name);
        return (
          <Field
            key={name}
            label={field.title || name}
            help={
              isSecretField(field)
                ? [field.description, labels.secretHint].join(" ").trim()
                : field.description
            }
            mark={required && labels.required}
            issues={issues.filter(({ path }) => path[0] === name).map((issue) => ({ ...issue, path: [] }))}
            layout={field.type === "array" ? "group" : field.type === "boolean" ? "checkbox" : undefined}
          >
            {(control) => (
              <Control
                control={{ ...control, name: nameOf(name), required }}
                field={field}
                value={draft[name] ?? field.default}
                set={(value) => onChange({ ...draft, [name]: value }, name)}
              />
            )}
          </Field>
        );
      })}
      <Issues issues={issues.filter(({ path }) => !Object.hasOwn(schema.properties, path[0] ?? ""))} />
    </>
  );
}

/** Stands for a half-typed date, which a browser reports as blank and would so be dropped without a word. */
const PARTIAL = "?";

interface FieldControlProps {
  control: ControlProps & { name: string | undefined; required?: boolean };
  field: FormField;
  value: FormValue | undefined;
  set: (value: FormValue | undefined) => void;
}

function Control({ control, field, value, set }: FieldControlProps) {
  const labels = useLabels(formLabels);
  const locale = useLocale();
  const options = optionsOf(field)?.map((option) => ({
    key: option.const,
    label: option.title || option.const,
  }));
  if (field.type === "boolean") {
    return (
      <input
        {...control}
        data-askback="checkbox"
        type="checkbox"
        checked={!!value}
        onChange={({ target }) => set(target.checked)}
      />
    );
  }
  const multiple = field.type === "array";
  if (options && (multiple || options.length > MOST_WITHOUT_FILTER)) {
    const { id, "aria-invalid": invalid, "aria-describedby": describedBy } = control;
    const picked = [value || []].flat() as string[];
    const keys = options.map(({ key }) => key);
    return (
      <RichChoices
        // The label of several choices names their group, and not the filter.
        control={{ id: multiple ? undefined : id, "aria-invalid": invalid, "aria-describedby": describedBy }}
        choices={options}
        multiple={multiple}
        picked={picked}
        onToggle={(key, isPicked) => {
          if (multiple) set(toggled(keys, picked, key, isPicked));
          else set(isPicked ? key : "");
        }}
      />
    );
  }
  if (isSecretField(field)) return <SecretInput control={control} value={`${value ?? ""}`} set={set} />;
  const input = {
    ...control,
    "data-askback": "input",
    value:
      typeof value === "number"
        ? value.toLocaleString(locale, { useGrouping: false, maximumFractionDigits: 20 })
        : `${value ?? ""}`,
    onChange: (event: ChangeEvent<{ value: string }>) => set(event.target.value),
  };
  if (options) {
    return (
      <select {...input}>
        <option value="">{labels.choose}</option>
        {options.map(({ key, label }) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
      </select>
    );
  }
  if (field.type === "array") return null;
  if (field.type !== "string") {
    // type="number" would drop a decimal comma, and a phone's number pad has no minus.
    const signed = (field.minimum ?? field.exclusiveMinimum ?? -1) < 0;
    return (
      <input {...input} inputMode={signed ? undefined : field.type === "integer" ? "numeric" : "decimal"} />
    );
  }
  if (field.format === "textarea") return <textarea {...input} rows={3} dir="auto" />;
  if (field.format === "date" || field.format === "date-time") {
    const notePartial = ({ currentTarget }: SyntheticEvent<HTMLInputElement>) => {
      if (currentTarget.validity.badInput !== (value === PARTIAL))
        set(currentTarget.validity.badInput ? PARTIAL : currentTarget.value);
    };
    const isDay = field.format === "date";
    const bound = (limit: string | undefined, time: string) =>
      limit && !isDay && !limit.includes("T") ? `${limit}T${time}` : limit && localTime(limit);
    return (
      <input
        {...input}
        type={isDay ? "date" : "datetime-local"}
        min={bound(field.min, "00:00")}
        // With no `max`, Chrome lets the year run to six digits.
        max={bound(field.max ?? "9999-12-31", "23:59")}
        value={value === PARTIAL ? "" : localTime(input.value)}
        onKeyUp={notePartial}
        onBlur={notePartial}
      />
    );
  }
  return (
    <input
      {...input}
      dir={field.format ? "ltr" : "auto"}
      inputMode={field.format === "uri" ? "url" : field.format === "email" ? "email" : undefined}
    />
  );
}

function SecretInput({
  control,
  value,
  set,
}: Omit<FieldControlProps, "field" | "value"> & { value: string }) {
  return (
    <input
      {...control}
      data-askback="input"
      type="password"
      dir="ltr"
      // Browsers ignore "off", and would fill in the password of this site.
      autoComplete="new-password"
      // React would copy a `value` prop into the attribute, where session recorders and style sheets can read it.
      ref={(input) => {
        if (input && input.value !== value) input.value = value;
      }}
      onChange={({ target }) => set(target.value)}
    />
  );
}

/** A moment with a zone, as the device's clock shows it. Other text is left alone. */
function localTime(iso: string): string {
  if (!/T.*[Z+-]/i.test(iso)) return iso;
  const date = new Date(iso);
  return new Date(+date - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? "";
}
