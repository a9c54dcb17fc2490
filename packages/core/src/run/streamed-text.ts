import type { Transaction } from "../log/transaction";
import type { Scope } from "./scope";
import { createThrottle } from "./throttle";

/** A message or a piece of reasoning that grows in the chat. Repeating one of its writes adds nothing twice. */
export class StreamedText {
  /** All that has been added. */
  text = "";
  /**
   * The end of `text` that may not be stored yet. Deltas are cut from this and never from the whole text, because
   * a slice keeps its parent string alive: a long reply would hold memory by the square of its length.
   */
  #tail = "";
  #isBlank = true;
  #isStopped = false;
  readonly #id: string;
  readonly #throttle = createThrottle(() => this.#flush());

  constructor(
    private readonly scope: Scope,
    private readonly path: string,
    /** With `hidden`, the text is only collected. */
    private readonly type: "message" | "reasoning" | "hidden",
  ) {
    this.#id = scope.itemId(path);
  }

  add(delta: string): void {
    if (!delta || this.#isStopped) return;
    this.text += delta;
    if (this.type === "hidden") return;
    this.#tail += delta;
    this.#isBlank &&= !delta.trim();
    if (!this.#isBlank) this.#throttle.changed();
  }

  /** Takes no more text. `finish` stores what is left. */
  stop(): void {
    this.#isStopped = true;
    this.#throttle.stop();
  }

  /** Marks the item as done, with this text if it differs from what was streamed. */
  finish(tx: Transaction, text = this.text): void {
    if (this.type === "hidden") return;
    const stored = this.#storedText(tx);
    if (!text.trim()) return this.drop(tx);
    if (stored === undefined || !text.startsWith(stored)) return this.#show(tx, text, "done");
    tx.finishText(this.#id, text);
  }

  drop(tx: Transaction): void {
    if (tx.item(this.#id)) tx.emit({ type: "drop", id: this.#id });
  }

  async #flush(): Promise<void> {
    const storedLength = await this.scope.execution.write((tx) => {
      if (!this.scope.isLive || this.scope.step(this.path)?.outcome) return undefined;
      const stored = this.#storedText(tx);
      if (stored === undefined) this.#show(tx, this.text, "streaming");
      else this.#append(tx, this.#textAfter(stored.length));
      return this.text.length;
    });
    if (storedLength !== undefined) this.#tail = this.#textAfter(storedLength);
  }

  #textAfter(length: number): string {
    return this.#tail.slice(this.#tail.length - (this.text.length - length));
  }

  #storedText(tx: Transaction): string | undefined {
    const item = tx.item(this.#id);
    return item?.type === "message" || item?.type === "reasoning" ? item.text : undefined;
  }

  #append(tx: Transaction, text: string): void {
    if (text) tx.emit({ type: "text", id: this.#id, text });
  }

  #show(tx: Transaction, text: string, state: "streaming" | "done"): void {
    const item = { id: this.#id, text, state, ...this.scope.speaker };
    if (this.type === "reasoning") tx.show({ type: "reasoning", ...item });
    else tx.show({ type: "message", role: "assistant", at: tx.now, ...item });
  }
}
