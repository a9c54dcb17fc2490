import type { Question } from "askback";
import { useEffect, useRef } from "react";
import { announce } from "../lib/announce";

/** Says `arrival`, then `outcome` once there is one. A question that was closed when first drawn is old news. */
export function useAnnouncements({ id, status }: Question, arrival: string, outcome: string): void {
  const seenPending = useRef("");
  useEffect(() => {
    if (!outcome && seenPending.current !== id) announce(arrival, id);
    if (outcome && seenPending.current === id) announce(outcome, id + status);
    seenPending.current = outcome ? "" : id;
  }, [id, status, outcome, arrival]);
}
