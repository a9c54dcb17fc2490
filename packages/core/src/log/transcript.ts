import { AskbackError } from "../errors";
import type { ChatState, Item } from "../protocol/types";
import type { ChatLog } from "./chat-log";
import type { ArchiveReader } from "./parts";
import { findArchivedItem } from "./recall";

/** Which of a chat's items to give: the newest `recent` of them all, or of those before the item `before`. */
export interface ItemRange {
  recent: number;
  before?: string;
}

/** Items in order, a part at a time, so that a long transcript is never in memory whole. */
export type ItemPages = AsyncIterable<Item[]> | Item[][];

/** The items of one part. `after` is where it begins. */
interface PartItems {
  after: number;
  items: Item[];
}

/** While `recent` counts back, it holds on to this many parts. It reads any others a second time. */
const PARTS_HELD = 8;

/** All of a chat's items as of one moment: those of its active part, and those in its archive. */
export class Transcript {
  /** Without its items. */
  readonly state: ChatState;
  readonly #archive: ArchiveReader;
  readonly #active: PartItems;

  constructor(log: ChatLog) {
    const { start, positions } = log.ledger;
    // Any other item is also in the archive, at its proper place.
    const items = log.state.items.filter(({ id }) => (positions.items.get(id) ?? 0) > start.after);
    this.state = { ...log.state, items: [] };
    this.#archive = log.archive();
    this.#active = { after: start.after, items };
  }

  all(): ItemPages {
    return this.#active.after > 0 ? this.#oldestFirst() : [this.#active.items];
  }

  async whole(): Promise<ChatState> {
    const pages: Item[][] = [];
    for await (const page of this.all()) pages.push(page);
    return { ...this.state, items: pages.flat() };
  }

  async recent({ recent, before }: ItemRange): Promise<{ pages: ItemPages; hasEarlier: boolean }> {
    /** Newest first. `from` and `to` say which of the part's items are wanted. */
    const wanted: Stretch[] = [];
    let missing = recent;
    let hasEarlier = false;
    for await (const { after, items } of this.#newestFirst(before)) {
      const count = Math.min(items.length, missing);
      const from = items.length - count;
      const isHeld = wanted.length < PARTS_HELD;
      if (count)
        wanted.push({ after, from, to: items.length, items: isHeld ? items.slice(from) : undefined });
      missing -= count;
      hasEarlier = from > 0;
      if (hasEarlier) break;
    }
    wanted.reverse();
    const pages = wanted.length > PARTS_HELD ? this.#read(wanted) : wanted.map(({ items = [] }) => items);
    return { pages, hasEarlier };
  }

  async *#oldestFirst(): AsyncGenerator<Item[]> {
    for await (const { items } of this.#archive.oldestFirst()) yield items;
    yield this.#active.items;
  }

  /** From the end, or from the item before the one with this id, back to the start. */
  async *#newestFirst(before: string | undefined): AsyncGenerator<PartItems> {
    const isInActivePart = before === undefined || this.#active.items.some(({ id }) => id === before);
    if (isInActivePart) yield itemsBefore(this.#active, before);
    const first = isInActivePart ? undefined : await this.#partOf(before);
    for await (const { part, items } of this.#archive.newestFirst(first)) {
      const whole = { after: part.after, items };
      yield part.after === first ? itemsBefore(whole, before) : whole;
    }
  }

  async #partOf(id: string): Promise<number> {
    const found = await findArchivedItem(this.#archive.chat, id);
    if (!found || found.part >= this.#active.after) throw unknownItem();
    return found.part;
  }

  async *#read(stretches: Stretch[]): AsyncGenerator<Item[]> {
    for (const { after, from, to, items } of stretches) {
      yield items ?? (await this.#archive.read(after))?.items.slice(from, to) ?? [];
    }
  }
}

/** Some of the items of one part. */
interface Stretch {
  after: number;
  from: number;
  to: number;
  items: Item[] | undefined;
}

function itemsBefore(part: PartItems, id: string | undefined): PartItems {
  if (id === undefined) return part;
  const index = part.items.findLastIndex((item) => item.id === id);
  if (index < 0) throw unknownItem();
  return { ...part, items: part.items.slice(0, index) };
}

const unknownItem = () =>
  new AskbackError("not_found", "before names no item of this chat. Load the chat again.");
