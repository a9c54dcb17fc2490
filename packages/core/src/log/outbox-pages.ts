import type { Head } from "../stores/types";
import { lookUp, NewEntries } from "./archive";
import { refKey } from "./outbox";
import { damagedChat, type StoredChat } from "./pages";
import { parseWork, type OutboxPage, type Work } from "./records";
import type { Transaction } from "./transaction";

// Each append writes the whole head. With a large outbox in it, answering many questions would cost the square of
// their number. So a large outbox is spread over pages in the chat's index, and an append writes those that changed.

/** About this many deliveries and refs fit in the head, or in one page. */
const PAGE_SIZE = 32;

/**
 * A page may be newer than the head, if a write came between the two reads. That does no harm: an append that
 * builds on the old head loses, and reads again.
 */
export async function readWork(chat: StoredChat, head: Head): Promise<Work> {
  const work = parseWork(head.work);
  const reads = Array.from({ length: work.outboxPages ?? 0 }, (_, index) => lookUp(chat, "outbox", index));
  for (const { entry: page, rev } of await Promise.all(reads)) {
    if (!page && rev === head.rev) throw damagedChat();
    work.outbox.push(...(page?.outbox ?? []));
    Object.assign(work.refs, page?.refs);
  }
  if (work.outboxPages) work.outbox.sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
  return work;
}

/** The text for the head, and the pages that this append changes. Notes their number in `tx.work`. */
export function storeWork(tx: Transaction): { text: string; entries: NewEntries } {
  const { work } = tx;
  // An erase removes the index.
  const oldCount = tx.erase ? 0 : (tx.workBefore.outboxPages ?? 0);
  const count = pagesNeeded(tx, oldCount);
  const oldPages = toPages(tx.workBefore, oldCount);
  const pages = toPages(work, count);

  const entries = new NewEntries();
  for (let index = 0; index < Math.max(count, oldCount); index++) {
    const page = pages[index] ?? emptyPage();
    if (JSON.stringify(page) !== JSON.stringify(oldPages[index])) entries.add("outbox", index, page);
  }
  work.outboxPages = count || undefined;
  return { text: JSON.stringify(count ? { ...work, ...emptyPage() } : work), entries };
}

/** It grows by doubling and never shrinks in part, since a new number moves nearly every delivery to another page. */
function pagesNeeded({ work, erase, isEmpty }: Transaction, oldCount: number): number {
  const size = work.outbox.length + Object.keys(work.refs).length;
  // An erased chat becomes a tombstone, which has no index.
  if (size <= PAGE_SIZE || erase || isEmpty) return 0;
  return Math.max(oldCount, 2 ** Math.ceil(Math.log2(size / PAGE_SIZE)));
}

const emptyPage = (): OutboxPage => ({ outbox: [], refs: {} });

function toPages({ outbox, refs }: Work, count: number): OutboxPage[] {
  if (count === 0) return [];
  const pages = Array.from({ length: count }, emptyPage);
  const pageOf = (key: string) => pages[hashOf(key) % count] as OutboxPage;
  for (const delivery of outbox) pageOf(refKey(delivery)).outbox.push(delivery);
  for (const [key, ref] of Object.entries(refs)) pageOf(key).refs[key] = ref;
  return pages;
}

/** Part of the stored format. Question ids are random, so any mix of their letters spreads them evenly. */
function hashOf(key: string): number {
  let hash = 0;
  for (const letter of key) hash = (hash * 31 + letter.charCodeAt(0)) % 1_000_003;
  return hash;
}
