import type { Token, Tokens } from "marked";
import { Fragment, type ReactNode } from "react";
import { draw } from "./draw";
import { lex as lexCarefully } from "./lex";

/** Finished blocks are bundled by this many, so that React skips a whole bundle at a time. */
const BUNDLE = 32;
/** An unfinished stretch longer than this is parsed again only when it has grown by a sixteenth. */
const LONG = 4000;

/** The blocks that more text may still change. */
interface Open {
  text: string;
  blocks: ReactNode[];
  costly: boolean;
  /** Where in `text` the code starts, if the last block is a fence that has not been closed. */
  codeAt?: number;
  /** The language of that fence. */
  lang?: string;
}

const NOTHING_OPEN: Open = { text: "", blocks: [], costly: false };

/**
 * Turns a growing text into elements, at a cost in line with its length. The result depends only on the
 * text, so a render that React throws away does no harm.
 */
export function createReader(lex = lexCarefully) {
  let finishedText = "";
  let bundles: ReactNode[] = [];
  let finished: ReactNode[] = [];
  let open: Open = NOTHING_OPEN;
  let sawDefinition = false;

  function finish(token: Token) {
    finishedText += token.raw;
    if (!isDrawn(token)) return;
    finished.push(block(token, finished.length));
    if (finished.length === BUNDLE) {
      bundles.push(<Fragment key={bundles.length}>{finished}</Fragment>);
      finished = [];
    }
  }

  function parse(tail: string) {
    const tokens = lex(tail);
    sawDefinition ||= tokens.some((token) => token.type === "def");
    // The last block can still join the one before it, as when "2" becomes "2." after a list.
    const firstOpen = tokens.indexOf(tokens.filter(isDrawn).at(-2) as Token);
    let count = 0;
    for (const token of tokens) {
      if (count >= firstOpen || !tail.startsWith(token.raw)) break;
      finish(token);
      tail = tail.slice(token.raw.length);
      count++;
    }
    const rest = tokens.slice(count).filter(isDrawn);
    const last = tokens.at(-1);
    open = {
      text: tail,
      blocks: rest.map((token, index) => block(token, (finished.length + index) % BUNDLE)),
      costly: rest.some((token) => token.raw.length > LONG),
      codeAt: openCodeAt(tail, last),
      lang: last?.type === "code" ? (last as Tokens.Code).lang : undefined,
    };
  }

  return (source: string, streaming: boolean): ReactNode => {
    const text = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
    // A link's definition may come long after the link.
    if (!startsWith(text, finishedText) || (sawDefinition && !streaming)) {
      [finishedText, bundles, finished] = ["", [], []];
    }
    const tail = text.slice(finishedText.length);
    const wait =
      streaming && open.costly && startsWith(tail, open.text) && tail.length < open.text.length * 1.0625;

    // Code needs no parsing until a fence may have closed it.
    const inCode = open.codeAt !== undefined;
    const skip = wait && !(inCode && /```|~~~/.test(tail.slice(open.text.length - 2)));
    let unparsed = skip && !inCode ? tail.slice(open.text.length) : "";
    try {
      if (!skip) parse(tail);
    } catch {
      // Thousands of nested quotes or lists overflow the lexer's stack.
      open = NOTHING_OPEN;
      unparsed = tail;
    }
    const blocks = [...finished, ...open.blocks];
    if (skip && inCode) {
      const last = blocks.length - 1;
      const code = { type: "code", raw: "", lang: open.lang, text: tail.slice(open.codeAt) };
      blocks[last] = block(code, last % BUNDLE);
    }
    const drawn = [...bundles];
    for (let at = 0; at < blocks.length; at += BUNDLE) {
      drawn.push(<Fragment key={drawn.length}>{blocks.slice(at, at + BUNDLE)}</Fragment>);
    }
    return (
      <>
        {drawn}
        {unparsed && <p dir="auto">{unparsed}</p>}
      </>
    );
  };
}

function openCodeAt(tail: string, last: Token | undefined): number | undefined {
  const opening = last?.type === "code" && tail.endsWith(last.raw) && /^(```|~~~).*\n/.exec(last.raw);
  if (!opening || /(```|~~~)\s*$/.test(last.raw.slice(-20))) return;
  return tail.length - last.raw.length + opening[0].length;
}

/** V8 compares whole strings many times faster than its own `startsWith` does. */
const startsWith = (text: string, start: string) => text.slice(0, start.length) === start;

const isDrawn = (token: Token) => token.type !== "space" && token.type !== "def";

const block = (token: Token, key: number) => <Fragment key={key}>{draw(token, true)}</Fragment>;
