import { hmac, isFresh, sameText } from "../signing";

type Key = Uint8Array<ArrayBuffer>;

/** The least that Standard Webhooks allows. */
const KEY_BYTES = 24;

export function readSecrets(secret: string | string[]): Key[] {
  const keys = [secret].flat().map(decode);
  if (!keys.length || keys.some((key) => key.length < KEY_BYTES))
    throw new TypeError(
      `webhookChannel cannot sign with this secret: it must be "whsec_" and then at least ${KEY_BYTES} bytes in ` +
        'base64. Make one with: echo "whsec_$(openssl rand -base64 32)"',
    );
  return keys;
}

function decode(secret: string): Key {
  try {
    return Uint8Array.from(atob(secret.trim().replace(/^whsec_/, "")), (char) => char.charCodeAt(0));
  } catch {
    return new Uint8Array();
  }
}

function signatures(keys: Key[], id: string, timestamp: string, body: Uint8Array): Promise<string[]> {
  async function sign(key: Key) {
    const digest = await hmac(key, `${id}.${timestamp}.`, body);
    return `v1,${btoa(String.fromCharCode(...digest))}`;
  }
  return Promise.all(keys.map(sign));
}

export async function signedHeaders(keys: Key[], id: string, body: Uint8Array) {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": (await signatures(keys, id, timestamp, body)).join(" "),
  };
}

export async function isSigned(keys: Key[], headers: Headers, body: Uint8Array): Promise<boolean> {
  const id = headers.get("webhook-id");
  const timestamp = headers.get("webhook-timestamp") ?? "";
  if (!id || !isFresh(timestamp)) return false;
  const given = (headers.get("webhook-signature") ?? "").split(" ");
  const expected = await signatures(keys, id, timestamp, body);
  return expected.some((signature) => given.some((candidate) => sameText(signature, candidate)));
}
