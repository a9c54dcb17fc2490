import { Lexer, Tokenizer, type Token, type Tokens } from "marked";
import { emphasisAt } from "./emphasis";
import { isEscape } from "./escapes";

/** A table with more cells than this, or a paragraph with more marks, is drawn as plain text. */
const MAX_CELLS = 20_000;
const MAX_MARKS = 2000;

export const isLinkable = (href: string) => /^(https?:\/\/|mailto:)/i.test(href);

const literal = (raw: string): Tokens.Escape => ({ type: "escape", raw, text: raw });

/** Markdown, less the rules that would take characters out of a path, a glob, an identifier or a formula. */
class CarefulTokenizer extends Tokenizer {
  /** The paragraph, or the part of one, that is being read. */
  source = "";

  override escape(rest: string) {
    if (!rest.startsWith("\\")) return;
    if (isEscape(this.source, this.source.length - rest.length)) return super.escape(rest);
    // The next character goes with it, so that `\*` starts no emphasis, and `\` before a new line no break.
    return literal(rest.slice(0, /^\\[\\*~[<]/.test(rest) ? 2 : 1));
  }

  override emStrong(rest: string, masked: string): Tokens.Em | Tokens.Strong | undefined {
    const found = rest.startsWith("*") && this.#emphasis(rest, masked);
    if (!found) return;
    // Three stars are one pair around two.
    const size = found.size === 2 ? 2 : 1;
    const text = found.raw.slice(size, -size);
    return {
      type: size === 2 ? "strong" : "em",
      raw: found.raw,
      text,
      tokens: this.lexer.inlineTokens(text),
    };
  }

  override del(rest: string, masked: string): Tokens.Del | undefined {
    const found = rest.startsWith("~") && this.#emphasis(rest, masked);
    if (!found) return;
    const text = found.raw.slice(2, -2);
    return { type: "del", raw: found.raw, text, tokens: this.lexer.inlineTokens(text) };
  }

  #emphasis(rest: string, masked: string) {
    const before = this.source.charAt(this.source.length - rest.length - 1);
    // The rest of a row of marks that opened nothing.
    if (before === rest[0]) return;
    const found = emphasisAt(rest, masked.slice(-rest.length), before);
    return found && { size: found.size, raw: rest.slice(0, found.length) };
  }

  /** `[error]: timeout` is no link's definition. */
  override def(rest: string) {
    const token = super.def(rest);
    return token && isLinkable(token.href) ? token : undefined;
  }

  /** `> 5 GB` and `>= 18` are ranges. */
  override blockquote(rest: string) {
    return /^ *>(=| ?[-$€£]?\d+(?!\d|[.)] ))/.test(rest) ? undefined : super.blockquote(rest);
  }

  /** `* * * * *` is a schedule. */
  override hr(rest: string) {
    return /^ *(\* +){3}\*/.test(rest) ? undefined : super.hr(rest);
  }

  /** As a bullet, the `+` of an added line would look like the `-` of a removed one. */
  override list(rest: string) {
    return /^ *(\+|\* +\* )/.test(rest) ? undefined : super.list(rest);
  }
}

class CarefulLexer extends Lexer {
  readonly #tokenizer: CarefulTokenizer;

  constructor() {
    const tokenizer = new CarefulTokenizer();
    super({ gfm: true, tokenizer, extensions: { block: [unfitTable], renderers: {}, childTokens: {} } });
    this.#tokenizer = tokenizer;
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    // The time that a paragraph takes can grow by the square of its marks.
    if (text.split(/[\\`*_~[<!]/, MAX_MARKS + 1).length > MAX_MARKS) {
      tokens.push(literal(text));
      return tokens;
    }
    const outer = this.#tokenizer.source;
    this.#tokenizer.source = text;
    super.inlineTokens(text, tokens);
    this.#tokenizer.source = outer;
    return tokens;
  }
}

const cellsIn = (row: string) =>
  row
    .replace(/\\./g, "")
    .trim()
    .replace(/^\||\|$/g, "")
    .split("|").length;

/** A table that is too large to draw, or that would drop the cells that a row has too many, as plain text. */
function unfitTable(rest: string): Tokens.Generic | undefined {
  const [, header, rule] = /^(.+)\n([ \t:|-]+)\n/.exec(rest) ?? [];
  if (!header || !rule || !/[|:]/.test(rule) || cellsIn(header) !== cellsIn(rule)) return;
  const raw = Lexer.rules.block.gfm.table.exec(rest)?.[0];
  if (!raw) return;
  const columns = cellsIn(header);
  const rows = raw.trimEnd().split("\n");
  // Short rows are filled up with empty cells, so a small text can ask for very many.
  const isTooLarge = columns * rows.length > Math.min(MAX_CELLS, raw.length);
  if (isTooLarge || rows.some((row) => cellsIn(row) > columns)) return { type: "plain", raw };
}

export const lex = (text: string): Token[] => new CarefulLexer().lex(text);
