const TITLE_LENGTH = 80;

export function titleOf(text: string): string {
  const start = text.trim().slice(0, TITLE_LENGTH * 5);
  // By code point, so that no character is cut in two.
  return Array.from(start.replace(/\s+/g, " ")).slice(0, TITLE_LENGTH).join("");
}
