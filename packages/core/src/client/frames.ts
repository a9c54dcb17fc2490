/**
 * Reads the frames of askback's own stream, in which each is one `data:` line of JSON. A general parser of
 * server-sent events would add a twelfth to the smallest bundle.
 */
export function createFrameReader<Frame>(): (bytes: Uint8Array) => Frame[] {
  const decoder = new TextDecoder();
  let unfinishedLine = "";
  return (bytes) => {
    const lines = decoder.decode(bytes, { stream: true }).split("\n");
    lines[0] = unfinishedLine + lines[0];
    unfinishedLine = lines.pop() ?? "";
    const data = lines.filter((line) => line.startsWith("data:"));
    return data.map((line) => JSON.parse(line.slice("data:".length)) as Frame);
  };
}
