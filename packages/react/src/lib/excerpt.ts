/** Bold, code and links whose marks can go without changing what is said. A lone star may be part of a glob. */
const MARKED = /\*\*([^*/\s][^*]*)\*\*(?!\/)|`([^`]+)`|\[([^[\]]+)\]\([^()]*\)/g;

/** The start of a text. */
export const shorten = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, "")}…` : text;

/** The start of a Markdown text, to be read aloud or shown as one line. */
export const excerpt = (text: string, length = 300) => shorten(text, length).replace(MARKED, "$1$2$3");
