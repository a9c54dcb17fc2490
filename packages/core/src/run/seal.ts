// AES-256-GCM through WebCrypto, with a key that HKDF derives from the app's `secretKey`.

const IV_BYTES = 12;
const utf8 = (text: string) => new TextEncoder().encode(text);

async function deriveKey(secretKey: string): Promise<CryptoKey> {
  const material = await crypto.subtle.importKey("raw", utf8(secretKey), "HKDF", false, ["deriveKey"]);
  const derivation = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: utf8("askback secret") };
  return crypto.subtle.deriveKey(derivation, material, { name: "AES-GCM", length: 256 }, false, [
    "encrypt",
    "decrypt",
  ]);
}

/** The handle is authenticated too, so that a sealed value cannot be moved to another record. */
const cipher = (iv: Uint8Array<ArrayBuffer>, handle: string) => ({
  name: "AES-GCM",
  iv,
  additionalData: utf8(handle),
});

/** Gives base64 of the IV and the ciphertext. */
export async function seal(value: string, handle: string, secretKey: string): Promise<string> {
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  // As JSON, which keeps any string exactly.
  const plain = utf8(JSON.stringify(value));
  const encrypted = await crypto.subtle.encrypt(cipher(iv, handle), await deriveKey(secretKey), plain);
  const bytes = [...iv, ...new Uint8Array(encrypted)];
  return btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));
}

/** `undefined` when none of the keys is the one that sealed it. */
export async function unseal(
  sealed: string,
  handle: string,
  secretKeys: readonly string[],
): Promise<string | undefined> {
  const bytes = Uint8Array.from(atob(sealed), (char) => char.charCodeAt(0));
  const parameters = cipher(bytes.slice(0, IV_BYTES), handle);
  for (const secretKey of secretKeys) {
    const key = await deriveKey(secretKey);
    const plain = await crypto.subtle.decrypt(parameters, key, bytes.slice(IV_BYTES)).catch(() => undefined);
    if (plain) return JSON.parse(new TextDecoder().decode(plain)) as string;
  }
  return undefined;
}

/** The option `secretKey` as a list, newest first. */
export function readSecretKeys(secretKey: string | readonly string[] | undefined): string[] {
  const keys: unknown[] = secretKey === undefined ? [] : [secretKey].flat();
  if (keys.every((key): key is string => typeof key === "string" && key.trim() !== "")) return keys;
  throw new TypeError(
    "secretKey must be a string that is not blank, or a list of them. Make one with `openssl rand -base64 32`.",
  );
}
