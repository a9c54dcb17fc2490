import { createInterface } from "node:readline";

export interface TerminalOptions {
  /** @default process.stdin */
  input?: NodeJS.ReadableStream & { isTTY?: boolean; setRawMode?(raw: boolean): unknown };
  /** @default process.stdout */
  output?: NodeJS.WritableStream;
}

export type Terminal = Required<TerminalOptions>;
/** `draft` is what had been typed by then. */
export type Line = { text: string } | { ended: "interrupt" | "eof" | "abort"; draft?: string };

const CTRL_C = "\u0003";
const DRAIN_MS = 30;

export const openTerminal = (options: TerminalOptions): Terminal => ({
  input: options.input ?? process.stdin,
  output: options.output ?? process.stdout,
});

/** Writes text without the characters that move the cursor, start an escape sequence or reorder a line. */
export function print({ output }: Terminal, text: string): void {
  output.write(text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ""));
}

/**
 * Takes the keys while no prompt does, until the returned function is called. In raw mode Ctrl-C is only a key,
 * so it does not signal the whole process group, where it would also end an `npm start`.
 */
export function takeKeys({ input }: Terminal, onText: (text: string) => void, onInterrupt: () => void) {
  const take = (chunk: unknown) => (String(chunk).includes(CTRL_C) ? onInterrupt() : onText(String(chunk)));
  input.setRawMode?.(true);
  input.on("data", take).resume();
  return () => {
    input.off("data", take).pause();
    input.setRawMode?.(false);
  };
}

/** Throws away what was typed before a question was shown. True if that held a Ctrl-C. */
export async function dropTypeAhead(terminal: Terminal): Promise<boolean> {
  let interrupted = false;
  const release = takeKeys(
    terminal,
    () => {},
    () => (interrupted = true),
  );
  // On a busy machine the timer may fire before the input was polled, and the immediate comes after a poll.
  await new Promise((resolve) => setTimeout(() => setImmediate(resolve), DRAIN_MS));
  release();
  return interrupted;
}

/** Reads one entry, and holds the input only meanwhile, so that the process is free to exit afterwards. */
export function readLine(
  { input, output }: Terminal,
  prompt: string,
  signal: AbortSignal,
  draft = "",
): Promise<Line> {
  if (signal.aborted) return Promise.resolve({ ended: "abort" });
  if (!input.readable) return Promise.resolve({ ended: "eof" });
  return new Promise((resolve) => {
    const reader = createInterface({ input, output, prompt, terminal: true });
    const lines: string[] = [];
    let ended: "interrupt" | "eof" | "abort" = "eof";
    const end = (how: typeof ended) => () => {
      ended = how;
      reader.close();
    };
    const abort = end("abort");
    signal.addEventListener("abort", abort);
    reader.on("SIGINT", end("interrupt"));
    // The lines of a paste arrive together, and make one entry.
    reader.on("line", (line) => {
      if (lines.length === 0) setImmediate(() => reader.close());
      lines.push(line);
    });
    reader.once("close", () => {
      signal.removeEventListener("abort", abort);
      if (!lines.length || reader.line) output.write("\n");
      resolve(
        lines.length && ended === "eof"
          ? { text: [...lines, reader.line].join("\n").trim() }
          : { ended, draft: [...lines, reader.line].join("\n") },
      );
    });
    reader.prompt();
    if (draft) reader.write(draft);
  });
}
