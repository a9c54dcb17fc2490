import type { ChatKey } from "../protocol/types";
import { keyText } from "./types";

const FNV_OFFSET = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;

/** Names a tombstone with 64-bit FNV-1a, in the stores that run in a page: over plain HTTP it has no SHA-256. */
export function shortHash(key: ChatKey): string {
  let hash = FNV_OFFSET;
  for (const byte of new TextEncoder().encode(keyText(key))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * FNV_PRIME);
  }
  return hash.toString(16);
}
