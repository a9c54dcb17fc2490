/** Escapes Markdown, so that outside text can neither become a link nor hide what follows it. */
export function asPlainText(text: string): string {
  return text.replace(/[\\`~*[\]<]/g, "\\$&");
}
