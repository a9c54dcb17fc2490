import { AskbackError, messageOf } from "../../errors";
import { nestsDeeperThan, type Json } from "../../json";
import { MOST_DEPTH } from "../../limits";
import { NOT_JSON } from "../../log/shapes";

/** What an effect returned, as JSON. Throws a `not_json` error for what cannot be stored. */
export function toStorable(
  result: unknown,
  replacer?: (key: string, value: unknown) => unknown,
): Json | undefined {
  try {
    const text = JSON.stringify(result, replacer) as string | undefined;
    const json = text === undefined ? undefined : (JSON.parse(text) as Json);
    if (nestsDeeperThan(json, MOST_DEPTH)) throw new RangeError(`It nests more than ${MOST_DEPTH} deep.`);
    return json;
  } catch (cause) {
    const message = `It ran, but its result cannot be written as JSON: ${messageOf(cause)}`;
    throw new AskbackError(NOT_JSON, message, { cause });
  }
}

/** A tool's result, with the contents of what plain JSON would refuse or write as `{}`. */
export const toToolOutput = (result: unknown) => toStorable(result, withContents);

function withContents(_key: string, value: unknown): unknown {
  // As text, so that no digit is lost however long it is.
  if (typeof value === "bigint") return String(value);
  if (value instanceof Set) return [...value];
  if (value instanceof Map) return contentsOfMap(value);
  if (value instanceof Error) return contentsOfError(value);
  return value;
}

function contentsOfMap(map: Map<unknown, unknown>): unknown {
  const hasOnlyTextKeys = [...map.keys()].every((key) => typeof key === "string");
  return hasOnlyTextKeys ? Object.fromEntries(map as Map<string, unknown>) : [...map];
}

/** Not its stack, which tells of the server, nor the objects on it, where HTTP clients keep their headers. */
function contentsOfError(error: Error): unknown {
  const { name, message, cause } = error;
  const errors: unknown = error instanceof AggregateError ? error.errors : undefined;
  const plainMembers = Object.entries(error).filter(([, member]) => typeof member !== "object");
  return {
    ...Object.fromEntries(plainMembers),
    name,
    message,
    errors,
    cause: cause === undefined ? undefined : messageOf(cause),
  };
}
