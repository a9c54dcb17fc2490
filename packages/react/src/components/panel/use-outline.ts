import { useState } from "react";
import type { Item } from "#core/protocol/types";

export const isStreaming = (item: Item | undefined) =>
  !!item && "state" in item && item.state === "streaming";

/**
 * The items as they were at the last change that was more than a delta. Whatever does not read a streaming text
 * can be worked out from this, and then is not worked out again at each delta.
 */
export function useOutline(items: Item[]): Item[] {
  const [outline, setOutline] = useState(items);
  const isAsOutlined = (item: Item, index: number) => {
    const outlined = outline[index];
    return item === outlined || (item.id === outlined?.id && isStreaming(item) && isStreaming(outlined));
  };
  if (items.length === outline.length && items.every(isAsOutlined)) return outline;
  setOutline(items);
  return items;
}
