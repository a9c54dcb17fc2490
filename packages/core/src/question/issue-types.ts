export type IssueCode =
  | "required"
  | "invalid_type"
  | "invalid_choice"
  | "invalid_format"
  | "not_integer"
  | "too_small"
  | "too_big"
  | "too_short"
  | "too_long"
  | "too_few"
  | "too_many"
  | "ambiguous"
  | "unknown_field"
  | "not_editable"
  | "invalid";

/** Why an answer does not fit. `message` is English; the other members let an app translate it. */
export interface Issue {
  path: (string | number)[];
  code: IssueCode;
  message: string;
  limit?: number;
  /** The type or format that was wanted, such as `number` or `email`. */
  expected?: string;
  /** For a date that is too early: the field's `min`. */
  earliest?: string;
  /** For a date that is too late: the field's `max`. */
  latest?: string;
  /** For a number or date that is unclear: a spelling that has only one reading, such as `2027-04-03`. */
  example?: string;
  /** The message is already in the app's own words, so it is shown as it is and not translated. */
  verbatim?: boolean;
}
