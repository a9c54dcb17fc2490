import { fieldsOf, textOf } from "./read";

const HIDDEN = "[redacted]";
/** A run of the key this long is no coincidence. Its first and last characters count from four on. */
const RUN = 8;
const EDGE = 4;

const KNOWN_KEY_FORMS = /\bBearer\s+\S{8,}|\bsk-[\w*.…-]{8,}|\bAIza[\w-]{8,}/g;
const WORD = /[^\s"'`,;:()[\]{}<>]+/g;
const MASK = /\*{3}|•{3}/;

/** The credentials among headers, query parameters or options, told by their names. */
export function secretsIn(...sources: unknown[]): string[] {
  return sources
    .flatMap((source) => (source instanceof Headers ? [...source] : Object.entries(fieldsOf(source))))
    .filter(([name]) => /auth|key|token|secret/i.test(name))
    .map(([, value]) => textOf(value).replace(/^Bearer /i, ""))
    .map((secret) => secret.trim())
    .filter(Boolean);
}

/** Hides every word that holds a secret, a part of one, or a masked one such as `sk-ab***yz`. */
export function redact(text: string, secrets: string[]): string {
  const forms = secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]);
  let rest = text.replace(KNOWN_KEY_FORMS, HIDDEN);
  for (const secret of forms) {
    if (secret.length >= EDGE) rest = rest.replaceAll(secret, HIDDEN);
  }
  return rest.replace(WORD, (word) => {
    const isSecret = MASK.test(word) || looksLikeKey(word) || forms.some((secret) => reveals(word, secret));
    return isSecret ? HIDDEN : word;
  });
}

/** For keys that we cannot see, such as a wrapped model's. A request's id stays, since support asks for it. */
function looksLikeKey(word: string): boolean {
  if (word.startsWith("req_")) return false;
  const longRuns = word.match(/[a-z\d]{16,}/gi) ?? [];
  return longRuns.some((run) => /\d/.test(run) && /[a-z]/i.test(run));
}

function reveals(word: string, secret: string): boolean {
  if (word === secret) return true;
  for (let at = 0; at + RUN <= word.length; at++) {
    if (secret.includes(word.slice(at, at + RUN))) return true;
  }
  const parts = word.split(/[.…*=]+|x{3,}/i).filter((part) => part.length >= EDGE);
  return parts.some((part) => secret.startsWith(part) || secret.endsWith(part));
}
