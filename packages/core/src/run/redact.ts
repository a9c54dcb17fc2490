import { messageOf } from "../errors";
import { isRecord, mapStrings } from "../json";
import type { Outcome } from "../log/records";
import { SECRET_MASK } from "../question/secrets";
import type { QuestionSpec } from "../question/types";

/** Members of a question that askback itself reads. A secret such as "password" must not change their meaning. */
const STRUCTURE = new Set([
  "kind",
  "type",
  "format",
  "required",
  "pattern",
  "assignee",
  "escalate",
  "approvals",
  "requestedBy",
  "tone",
  "agentPath",
]);

/** Members that hold the app's own JSON, where any key may be anything. */
const APP_DATA = new Set(["input", "meta", "value"]);

/** Replaces the secrets that it has learned with a mask. With none, it gives everything back untouched. */
export class Redactor {
  /** Longest first, so that a secret which contains another goes whole. */
  #spellings: string[] = [];

  learn(secret: string): void {
    // Inside JSON text, a quote or a line break in the secret is escaped.
    const escaped = JSON.stringify(secret).slice(1, -1);
    this.#spellings = [...new Set([...this.#spellings, secret, escaped])].sort((a, b) => b.length - a.length);
  }

  text = (text: string): string =>
    this.#spellings.reduce((rest, secret) => rest.replaceAll(secret, SECRET_MASK), text);

  json<T>(value: T): T {
    return this.#spellings.length ? mapStrings(value, this.text) : value;
  }

  outcome(outcome: Outcome): Outcome {
    if (!this.#spellings.length) return outcome;
    if (!("error" in outcome)) return { value: this.json(outcome.value), told: this.json(outcome.told) };
    const { error } = outcome;
    return { error: { ...error, code: this.text(error.code), message: this.text(error.message) } };
  }

  question<Q extends QuestionSpec>(question: Q): Q {
    if (!this.#spellings.length) return question;
    const redacted = this.#content(question) as Q;
    // A checkpoint's reason is one of two fixed words.
    return question.kind === "checkpoint" ? { ...redacted, reason: question.reason } : redacted;
  }

  /** An error can hold a secret anywhere, such as in a request's headers, so only its words are passed on. */
  error(error: unknown): unknown {
    if (!this.#spellings.length) return error;
    const { name = "Error", stack, code, retryable } = Object(error) as Record<string, unknown>;
    return Object.assign(new Error(this.text(messageOf(error))), this.json({ name, stack, code, retryable }));
  }

  #content(value: unknown): unknown {
    if (typeof value === "string") return this.text(value);
    if (Array.isArray(value)) return value.map((part) => this.#content(part));
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).map(([key, part]) => {
      if (key === "properties" && isRecord(part)) return [key, this.#fields(part)];
      if (STRUCTURE.has(key)) return [key, part];
      return [key, APP_DATA.has(key) ? this.json(part) : this.#content(part)];
    });
    return Object.fromEntries(entries);
  }

  /** A field's name is the app's choice, so it may be one of the words above without meaning it. */
  #fields(fields: Record<string, unknown>): unknown {
    return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, this.#content(field)]));
  }
}
