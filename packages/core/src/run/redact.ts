import { messageOf } from "../errors";
import { isRecord, isSameJson, mapStrings } from "../json";
import { PLACEHOLDER, placeholderFor } from "../log/placeholder";
import type { Outcome } from "../log/records";
import { SECRET_MASK } from "../question/secrets";
import type { ClosedQuestion, QuestionSpec } from "../question/types";

/** Members of a question that askback itself reads. A secret such as "password" must not change their meaning. */
const STRUCTURE = new Set([
  "kind",
  "type",
  "format",
  "required",
  "pattern",
  "assignee",
  "tool",
  "escalate",
  "approvals",
  "requestedBy",
  "tone",
  "agentPath",
]);

/** Members that hold the app's own JSON, where any key may be anything. */
const APP_DATA = new Set(["input", "meta", "value"]);

/** Replaces the secrets that it has learned. With none, it gives everything back untouched. */
export class Redactor {
  /** Each spelling of each secret, and its placeholder. */
  readonly #placeholders = new Map<string, string>();
  readonly #spellings = new Map<string, string>();
  #pattern: RegExp | undefined;
  /** The length of the longest secret. */
  longest = 0;

  /** `name` must be one that no model knows, or a model could write a placeholder itself. */
  learn(secret: string, name: string): void {
    // Inside JSON text, a quote or a line break in the secret is escaped.
    const spellings = [JSON.stringify(secret).slice(1, -1), secret];
    for (const [index, spelling] of spellings.entries()) {
      this.#placeholders.set(spelling, placeholderFor(`${name}.${index}`));
      this.#spellings.set(placeholderFor(`${name}.${index}`), spelling);
    }
    // Longest first, so that a secret which contains another goes whole.
    const longestFirst = [...this.#placeholders.keys()].sort((a, b) => b.length - a.length);
    this.longest = longestFirst[0]?.length ?? 0;
    this.#pattern = new RegExp(longestFirst.map(escapeForPattern).join("|"), "g");
  }

  text = (text: string): string => (this.#pattern ? text.replace(this.#pattern, SECRET_MASK) : text);

  json<T>(value: T): T {
    return this.#pattern ? mapStrings(value, this.text) : value;
  }

  /** For what is stored and only the app's code reads back. `restore` undoes it. */
  hide<T>(value: T): T {
    const pattern = this.#pattern;
    if (!pattern) return value;
    return mapStrings(value, (text) =>
      text.replace(pattern, (secret) => this.#placeholders.get(secret) ?? SECRET_MASK),
    );
  }

  restore<T>(value: T): T {
    if (!this.#pattern) return value;
    return mapStrings(value, (text) =>
      text.replace(PLACEHOLDER, (found) => this.#spellings.get(found) ?? SECRET_MASK),
    );
  }

  /** Only what the app's code made, since the engine reads the rest. */
  hideOutcome(outcome: Outcome): Outcome {
    if (!this.#pattern) return outcome;
    if (!("error" in outcome)) return { value: this.hide(outcome.value), told: this.hide(outcome.told) };
    const { error } = outcome;
    return { error: { ...error, code: this.hide(error.code), message: this.hide(error.message) } };
  }

  question<Q extends QuestionSpec>(question: Q): Q {
    if (!this.#pattern) return question;
    const redacted = this.#content(question) as Q;
    // A checkpoint's reason is one of two fixed words.
    if (question.kind === "checkpoint") return { ...redacted, reason: question.reason };
    // An edit starts from what is shown, so the call would run with the mask.
    const isInputMasked =
      question.kind === "approval" && !isSameJson(this.json(question.input), question.input);
    return isInputMasked ? { ...redacted, editable: false } : redacted;
  }

  /** Where a choice or an option was masked, the code that asked gets what it had offered. */
  unmaskAnswer<Q extends ClosedQuestion>(question: Q, asked: QuestionSpec): Q {
    if (!this.#pattern || question.status !== "answered") return question;
    const offered = new Map<string, string>();
    mapStrings(asked, (text) => {
      if (this.text(text) !== text) offered.set(this.text(text), text);
      return text;
    });
    const { answer, picked } = mapStrings(
      { answer: question.answer, picked: question.picked },
      (text) => offered.get(text) ?? text,
    );
    return { ...question, answer, picked };
  }

  /** An error can hold a secret anywhere, such as in a request's headers, so only its words are passed on. */
  error(error: unknown): unknown {
    if (!this.#pattern) return error;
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

const escapeForPattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
