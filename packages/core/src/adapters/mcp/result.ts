import { canonicalJson, isRecord, parseJson } from "../../json";

/** What the model is told: the result, then askback's own notes. Throws for a result that is marked as an error. */
export function outputOf(result: unknown, notes: Iterable<string>): string {
  const { content, structuredContent, isError } = isRecord(result) ? result : {};
  const lines = Array.isArray(content) ? content.filter(isRecord).map(textOf) : [];
  if (structuredContent !== undefined && !lines.some((line) => repeats(line, structuredContent))) {
    lines.push(JSON.stringify(structuredContent));
  }
  // A server may have quoted a note already, as the error that its question got.
  const newNotes = [...notes].filter((note) => !lines.some((line) => line.includes(note)));
  const text = [...lines, ...newNotes].join("\n");
  if (isError) throw new Error(text || "The tool failed, and gave no reason.");
  return text;
}

function textOf(part: Record<string, unknown>): string {
  const { text, uri, mimeType } = isRecord(part.resource) ? part.resource : part;
  if (typeof text === "string") return text;
  if (part.type === "resource_link") return `[resource ${String(uri)}]`;
  // Results are text, and base64 would fill the model's context for nothing.
  return `[${[part.type, uri, mimeType].filter(Boolean).join(" ")}, not shown]`;
}

/** MCP asks servers to send structured content as text too. The model need not read it twice. */
function repeats(text: string, structured: unknown): boolean {
  if (canonicalJson(parseJson(text)) === canonicalJson(structured)) return true;
  // Servers wrap a plain text in an object, such as `{ result: text }`, to give it an output schema.
  const values = isRecord(structured) ? Object.values(structured) : [];
  return values.length === 1 && values[0] === text;
}
