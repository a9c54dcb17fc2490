import { fromStore } from "../log/pages";
import type { Positioned, PublicEvent } from "../protocol/events";
import type { ChatKey } from "../protocol/types";
import type { StoreDriver } from "../stores/types";

/**
 * Erases a chat without reading its log, for one that is damaged. Its leases and deliveries go too, so channels
 * are not told that its questions closed. Sessions that have it open see the same events as for any other erase.
 */
export async function eraseUnreadable(store: StoreDriver, key: ChatKey, firstAgent: string): Promise<void> {
  let isErased = false;
  while (!isErased) {
    const { head } = await fromStore(() => store.read(key, 0, 0));
    const events: Positioned<PublicEvent>[] = [
      { type: "erased", seq: head.seq + 1 },
      { type: "agent", name: firstAgent, seq: head.seq + 2 },
    ];
    const next = { rev: head.rev + 1, seq: head.seq + events.length, work: "" };
    isErased = await fromStore(() =>
      store.write(key, { head: next, events, wakeAt: null, questions: [], erase: true }),
    );
  }
}
