// An external agent's state often holds its whole conversation, and is saved at every turn. Stored whole each time,
// a chat would grow by the square of its length. So each version is stored as what it takes from the one before.
// A diff library would not do: these states move long stretches around, and a diff stores a moved stretch again.

/** New text, or a stretch of the earlier text: where it starts, and how long it is. */
export type Delta = (string | [start: number, length: number])[];

/** Stretches shorter than this are cheaper to store again. */
const BLOCK = 32;

export function applyDelta(earlier: string, delta: Delta): string {
  return delta
    .map((part) => (typeof part === "string" ? part : earlier.slice(part[0], part[0] + part[1])))
    .join("");
}

export function toDelta(earlier: string, text: string): Delta {
  const blocks = indexBlocks(earlier);
  const delta: Delta = [];
  /** Where the text that is not yet in the delta starts. */
  let done = 0;
  let at = 0;
  while (at + BLOCK <= text.length) {
    const match = longestMatch(earlier, text, at, blocks.get(text.slice(at, at + BLOCK)) ?? []);
    if (!match) {
      at++;
      continue;
    }
    let [start, length] = match;
    // The match began at a block's edge, and may reach further back.
    for (; at > done && start > 0 && text[at - 1] === earlier[start - 1]; at--) {
      start--;
      length++;
    }
    if (at > done) delta.push(text.slice(done, at));
    delta.push([start, length]);
    at += length;
    done = at;
  }
  if (done < text.length) delta.push(text.slice(done));
  return delta;
}

/** JSON repeats its keys, so a block may stand in many places. Trying only a few keeps the time in line. */
const MOST_PLACES = 8;

function indexBlocks(text: string): Map<string, number[]> {
  const blocks = new Map<string, number[]>();
  for (let start = 0; start + BLOCK <= text.length; start += BLOCK) {
    const block = text.slice(start, start + BLOCK);
    const places = blocks.get(block) ?? [];
    if (places.length < MOST_PLACES) blocks.set(block, [...places, start]);
  }
  return blocks;
}

function longestMatch(
  earlier: string,
  text: string,
  at: number,
  starts: number[],
): [number, number] | undefined {
  let longest: [number, number] | undefined;
  for (const start of starts) {
    let length = BLOCK;
    while (at + length < text.length && text[at + length] === earlier[start + length]) length++;
    if (!longest || length > longest[1]) longest = [start, length];
  }
  return longest;
}
