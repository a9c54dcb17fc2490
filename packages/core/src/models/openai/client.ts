import { failureOf, type Failure } from "../provider/failure";
import { fieldsOf, textOf } from "../provider/read";
import { secretsIn } from "../provider/redact";

// What askback reads from a client of the `openai` package, beside its replies.

type MakeStatusError = (status: number, body: unknown, ...rest: unknown[]) => object;

const errorBodies = new WeakMap<object, unknown>();
const recorders = new WeakSet<MakeStatusError>();

/**
 * Version 6 of the client drops an error's body unless it has the shape `{ error }`, which Gemini's and Mistral's
 * do not. This method is the only place that sees the body, so we note it there. The client's errors stay as they are.
 */
export function recordErrorBodies(client: object): void {
  const original = (client as { makeStatusError?: MakeStatusError }).makeStatusError;
  if (!original || recorders.has(original)) return;

  const recorder: MakeStatusError = function (this: unknown, status, body, ...rest) {
    const error = original.call(this, status, body, ...rest);
    errorBodies.set(error, body);
    return error;
  };
  recorders.add(recorder);
  Reflect.defineProperty(client, "makeStatusError", { value: recorder, configurable: true, writable: true });
}

/** Reads an error of the client, or `{ error }` as it came inside a stream. */
export function describe(thrown: unknown): Failure {
  const error = fieldsOf(thrown);
  return failureOf({
    status: error.status,
    body: errorBodies.get(error) ?? error.error,
    message: textOf(error.message).replace(/^\d{3} (status code \(no body\))?/, ""),
    headers: error.headers ? new Headers(error.headers as Headers) : undefined,
  });
}

/** Read when a request has failed, since a key that comes from a function is known only by then. */
export function secretsOf(client: object): string[] {
  const { apiKey, _options } = fieldsOf(client);
  const { defaultHeaders, defaultQuery } = fieldsOf(_options);
  return secretsIn({ apiKey }, defaultHeaders, defaultQuery);
}
