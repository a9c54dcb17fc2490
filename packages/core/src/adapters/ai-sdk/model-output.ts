/** What a tool's `toModelOutput` gives. */
export type ModelOutput =
  | { type: "text" | "error-text"; value: string }
  | { type: "json" | "error-json"; value: unknown }
  | { type: "execution-denied"; reason?: string }
  | { type: "content"; value: { type: string; text?: string; mediaType?: string }[] };

/** askback's messages hold only text, so the model is told of any file that is left out. */
export function modelOutputText(output: ModelOutput): string {
  switch (output.type) {
    case "text":
      return output.value;
    case "json":
      return JSON.stringify(output.value);
    case "error-text":
      return `Error: ${output.value}`;
    case "error-json":
      return `Error: ${JSON.stringify(output.value)}`;
    case "execution-denied":
      return output.reason ? `Denied: ${output.reason}` : "Denied.";
    case "content":
      return output.value
        .map(({ type, text, mediaType }) => text ?? `[Left out, since it is not text: ${mediaType ?? type}]`)
        .join("\n");
    default:
      throw new TypeError('toModelOutput must give an object such as { type: "text", value: "..." }.');
  }
}
