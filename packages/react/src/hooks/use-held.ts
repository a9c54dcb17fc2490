import { useState } from "react";

export const sameList = (a: readonly unknown[], b: readonly unknown[]) =>
  a.length === b.length && a.every((value, index) => value === b[index]);

/**
 * Gives the same object for as long as nothing needs to be drawn again on account of `functions`.
 *
 * An inline function is new at each delta of a stream, and drawing everything with it would make a delta cost
 * as much as the whole chat. So new functions that come with new `content` are passed over while it streams.
 * They are taken when the stream starts or rests, and when the parent renders for a reason of its own.
 */
export function useHeld<T extends object>(functions: T, content: unknown, isStreaming: boolean): T {
  const [seen, setSeen] = useState({ held: functions, functions, content, isStreaming });
  const isNew = !sameList(Object.values(functions), Object.values(seen.functions));
  const hasMoved = content !== seen.content;
  if (!isNew && !hasMoved && isStreaming === seen.isStreaming) return seen.held;

  const isDelta = hasMoved && isStreaming && seen.isStreaming;
  const isStale = !sameList(Object.values(functions), Object.values(seen.held));
  const held = isStale && !isDelta ? functions : seen.held;
  setSeen({ held, functions, content, isStreaming });
  return held;
}

/** Gives the same array for as long as it has the same members. */
export function useSameList<T>(list: T[]): T[] {
  const [kept, setKept] = useState(list);
  if (sameList(kept, list)) return kept;
  setKept(list);
  return list;
}
