import { useMemo, useState } from "react";
import { findQuestion } from "#core/protocol/reducer";
import type { ChatState, Item, QuestionItem } from "#core/protocol/types";
import { useSameList } from "../../hooks/use-held";

/** For the id of a question that is drawn out of its place, the id of the item that it follows. */
type Pins = ReadonlyMap<string, string | undefined>;

type PinnedItem = QuestionItem & { pinned: true };

/** Whether this is an old question, which has nothing to do with the items around it. */
export const isPinned = (item: Item) => "pinned" in item;

/**
 * The chat's items, with the pending questions that are older than those. Such a question is drawn after the newest
 * item: at the top, each page that loads would push it out of reach. It stays there, also when it closes or
 * its own page loads, so that its card is never mounted anew.
 */
export function useShownItems(chat: ChatState): Item[] {
  const { items, pending, hasEarlier } = chat;
  const [pins, setPins] = useState<Pins>(new Map());
  const isLoaded = (id: string | undefined) => items.findLast((item) => item.id === id) !== undefined;

  const older = hasEarlier ? pending.filter(({ id }) => !pins.has(id) && !isLoaded(id)) : [];
  const adrift = [...pins].filter(([, after]) => items.length > 0 && !isLoaded(after));
  const toPin = [...adrift.map(([id]) => id), ...older.map(({ id }) => id)];
  if (toPin.length > 0) {
    const last = items.at(-1)?.id;
    setPins(new Map([...pins, ...toPin.map((id) => [id, last] as const)]));
  }

  const questions = [...pins.keys()].flatMap(
    (id) => pending.find((question) => question.id === id) ?? findQuestion(chat, id) ?? [],
  );
  // An item keeps its identity while its question does, so that a delta does not draw its card again.
  const kept = useSameList(questions);
  const pinned = useMemo(
    () => kept.map((question): PinnedItem => ({ type: "question", id: question.id, question, pinned: true })),
    [kept],
  );
  if (pinned.length === 0) return items;

  const followersOf = (id?: string) => pinned.filter((item) => pins.get(item.id) === id);
  const followed = new Set(pins.values());
  const shown: Item[] = followersOf(undefined);
  for (const item of items) {
    if (!pins.has(item.id)) shown.push(item);
    if (followed.has(item.id)) shown.push(...followersOf(item.id));
  }
  return shown;
}
