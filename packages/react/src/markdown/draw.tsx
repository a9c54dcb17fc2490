import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, Fragment, type ReactNode } from "react";
import { Code } from "./code";
import { isLinkable } from "./lex";

const all = (tokens: Token[] = [], isBlock = false) =>
  tokens.map((token, index) => <Fragment key={index}>{draw(token, isBlock)}</Fragment>);

/** One token as elements. Nothing here can produce markup from text, or load anything by itself. */
export function draw(given: Token, isBlock: boolean): ReactNode {
  const token = given as MarkedToken;
  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{all(token.tokens)}</p>;
    case "heading":
      // The page's own headings rank above a model's.
      return createElement(`h${Math.min(token.depth + 2, 6)}`, { dir: "auto" }, all(token.tokens));
    case "blockquote":
      return <blockquote dir={directionOf(token.text)}>{all(token.tokens, true)}</blockquote>;
    case "list":
      return list(token);
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "code":
      return <Code code={token.text} language={token.lang?.split(/\s/, 1)[0] ?? ""} />;
    case "table":
      return table(token);
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, all(token.tokens));
    case "codespan":
      return <code dir="ltr">{token.text}</code>;
    case "link":
      if (token.raw.startsWith("[")) return link(token, decode(token.href), all(token.tokens));
      // The address in a bare or <bracketed> link is literal. `Vec<std::string>` only looks like one.
      return isLinkable(token.href) ? link(token, token.href, token.text) : token.raw;
    case "image":
      return link(token, decode(token.href), decode(token.text) || token.href);
    case "text":
      return token.tokens ? all(token.tokens) : decode(token.raw === token.text ? token.raw : token.text);
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
    default:
      return isBlock ? <p dir="auto">{token.raw.trimEnd()}</p> : token.raw;
  }
}

function list({ ordered, items, raw, start }: Tokens.List) {
  // Markdown would count on from the first number, and so turn "3. and 7." into "3. and 4.".
  const numbers = items.map((item) => parseInt(item.raw));
  const isNumbered = ordered && numbers.some((number) => number !== start);
  return createElement(
    ordered ? "ol" : "ul",
    { dir: directionOf(raw), start: ordered ? start : undefined },
    items.map((item, index) => (
      <li
        key={index}
        dir={item.loose ? directionOf(item.text) : "auto"}
        value={isNumbered ? numbers[index] : undefined}
      >
        {all(item.tokens, true)}
      </li>
    )),
  );
}

function link({ raw }: Token, href: string, children: ReactNode) {
  // A link that is not safe to follow keeps its label. `handlers[i](event)` was never a link.
  if (!isLinkable(href)) return /^([a-z]+:(?!:)|\/)/i.test(href) ? children : raw;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function table({ header, rows, raw }: Tokens.Table) {
  const row = (cells: Tokens.TableCell[], key?: number) => (
    <tr key={key}>
      {cells.map(({ header, align, tokens }, index) =>
        createElement(
          header ? "th" : "td",
          { key: index, dir: "auto", style: align ? { textAlign: align } : undefined },
          all(tokens),
        ),
      )}
    </tr>
  );
  return (
    // A wide table scrolls, and a keyboard must be able to scroll it.
    <table tabIndex={0} dir={directionOf(raw)}>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}

/** `dir="auto"` skips children that have a `dir`, so it would find nothing to go by in a list or a quote. */
function directionOf(text: string) {
  const letter = /\p{L}/u.exec(text.replace(/`[^`]*`/g, ""))?.[0];
  return letter && (/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(letter) ? "rtl" : "ltr");
}

/** Only a lone entity reaches the browser's parser, and only its text comes back. */
function decode(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    const decoded = new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent ?? entity;
    // A browser also reads the start of an unknown name, and would turn `&notes;` into `¬es;`.
    return /.;$/.test(decoded) ? entity : decoded;
  });
}
