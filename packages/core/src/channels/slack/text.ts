import type { PlainTextElement, SectionBlock } from "@slack/types";

const SECTION_LENGTH = 3000;

/** Slack reads these three as markup, such as <!channel>, and shows the entities as the characters. */
export const escape = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Escaped pieces of at most `size`, cut between lines where it can and never inside an entity or a character. */
function escapedPieces(text: string, size: number): string[] {
  const done: string[] = [];
  let piece = "";
  for (const char of text) {
    const next = escape(char);
    if (piece.length + next.length > size) {
      const lastLineStart = piece.lastIndexOf("\n") + 1;
      const cut = lastLineStart > size / 2 ? lastLineStart : piece.length;
      done.push(piece.slice(0, cut));
      piece = piece.slice(cut);
    }
    piece += next;
  }
  return [...done, piece];
}

/** Escaped, and cut short with an ellipsis if need be. */
export const clip = (text: string, size: number) =>
  escape(text).length <= size ? escape(text) : `${escapedPieces(text.slice(0, size), size - 1)[0]}…`;

/** Plain text: no formatting, link or mention is read out of it. */
export const plain = (text: string, size: number): PlainTextElement => ({
  type: "plain_text",
  text: clip(text.trim() || "-", size),
  emoji: false,
});

/** The whole text, in as many blocks as it takes. `expand` keeps Slack from folding one behind "see more". */
export const sections = (text: string): SectionBlock[] =>
  escapedPieces(text, SECTION_LENGTH)
    .filter((piece) => piece.trim())
    .map((piece) => ({
      type: "section",
      expand: true,
      text: { type: "plain_text", text: piece, emoji: false },
    }));

/** As JSON with everything but ASCII escaped: the largest of the ways in which Slack might count. */
export const sizeOf = (value: unknown) => JSON.stringify(value).replace(/[^ -~]/g, "\\u0000").length;
