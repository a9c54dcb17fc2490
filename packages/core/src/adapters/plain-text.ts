/** Escapes Markdown, so that outside text can neither become a link nor hide what follows it. */
export function asPlainText(text: string): string {
  return text.replace(/([A-Za-z][*~]+)|[\\`~*[\]<]/g, (mark, afterLetter?: string) => {
    // A mark after a letter opens no emphasis, and a backslash there would show, as part of a Windows path.
    return afterLetter ?? `\\${mark}`;
  });
}
