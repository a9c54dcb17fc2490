import type { Item } from "../protocol/types";
import type { StoreDriver } from "../stores/types";
import type { Ledger } from "./ledger";

// Each reply reads the newest parts of its chat again, and parsing them is most of what that costs. A part never
// changes, and is found only through the store's index, so one that was erased is never given out.

export interface FoldedPart {
  ledger: Ledger;
  items: Item[];
}

/** In characters, for each store. */
const MOST_KEPT = 8_000_000;

/** The parts that were read last, by their ids. */
class PartCache {
  /** The one that was used longest ago comes first. */
  readonly #parts = new Map<string, FoldedPart>();
  #size = 0;

  get(id: string): FoldedPart | undefined {
    const part = this.#parts.get(id);
    if (!part) return undefined;
    this.#parts.delete(id);
    this.#parts.set(id, part);
    return part;
  }

  add(id: string, part: FoldedPart): void {
    if (this.#parts.has(id)) return;
    this.#parts.set(id, part);
    this.#size += part.ledger.size;
    for (const [oldestId, oldest] of this.#parts) {
      if (this.#size <= MOST_KEPT) return;
      this.#parts.delete(oldestId);
      this.#size -= oldest.ledger.size;
    }
  }
}

const caches = new WeakMap<StoreDriver, PartCache>();

export function partCacheOf(store: StoreDriver): PartCache {
  const cache = caches.get(store) ?? new PartCache();
  caches.set(store, cache);
  return cache;
}
