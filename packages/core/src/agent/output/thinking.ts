import { outsideCode } from "./code-spans";

// Open models write their reasoning into the reply, between tags, unless their server takes it out.

const OPEN = "<think>";
const CLOSE = "</think>";

interface Output {
  text(delta: string): void;
  reasoning(delta: string): void;
}

/** Sorts streamed text into leading reasoning and the reply. A tag may be split over several deltas. */
export function splitThinking(output: Output): { add(delta: string): void } {
  let place: "start" | "thinking" | "reply" = "start";
  let hasThought = false;
  /** Text that may yet turn out to be the start of a tag. */
  let held = "";

  /** Each of these takes what it can from `held`, and says whether the place has changed. */
  function readStart(): boolean {
    const start = held.trimStart();
    if (start.startsWith(OPEN)) {
      held = start.slice(OPEN.length);
      place = "thinking";
      hasThought = true;
      return true;
    }
    if (OPEN.startsWith(start)) return false;
    output.text(hasThought ? start : held);
    place = "reply";
    return false;
  }

  function readThinking(): boolean {
    const end = held.indexOf(CLOSE);
    if (end >= 0) {
      output.reasoning(held.slice(0, end));
      held = held.slice(end + CLOSE.length);
      place = "start";
      return true;
    }
    const tagAt = held.lastIndexOf("<");
    const sure = tagAt >= 0 && CLOSE.startsWith(held.slice(tagAt)) ? tagAt : held.length;
    output.reasoning(held.slice(0, sure));
    held = held.slice(sure);
    return false;
  }

  return {
    add(delta) {
      if (place === "reply" || !delta) return output.text(delta);
      // Text that is held back is still a sign of life.
      output.text("");
      held += delta;
      let hasMoved = true;
      while (hasMoved) hasMoved = place === "thinking" ? readThinking() : readStart();
    },
  };
}

/** A whole reply without the reasoning that it starts with. Reasoning that never ends leaves no reply. */
export function withoutThinking(text: string): string {
  let rest = withoutUnopenedThinking(text);
  while (rest.trimStart().startsWith(OPEN)) {
    const end = rest.indexOf(CLOSE);
    rest = end < 0 ? "" : rest.slice(end + CLOSE.length).trimStart();
  }
  return rest;
}

/** Some chat templates write the opening tag themselves, so the reply has only the closing one, on a line of its own. */
function withoutUnopenedThinking(text: string): string {
  const [end] = outsideCode(text, /^<\/think>(?=[ \t]*\r?\n)/gm);
  if (end === undefined || text.lastIndexOf(OPEN, end) >= 0) return text;
  return text.slice(end + CLOSE.length).trimStart();
}
