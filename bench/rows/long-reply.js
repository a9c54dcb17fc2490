import assert from "node:assert/strict";
import { measureTables } from "../lib/sqlite.js";

// Four characters a delta, which is about a token.
const SHORT = { proseBytes: 1200, gapMs: 20 };
const LONG = { proseBytes: 110_000, gapMs: 1 };
const WARM_UP = { proseBytes: 8000, gapMs: 1 };

/** What a streamed reply leaves in the store, and how much heap a long one holds while it streams. */
export default async function longReply(lab) {
  async function checkWhole(reply, { tag, proseBytes }) {
    assert.equal(reply, (await lab.provider.finished(tag)).text);
    assert.equal(reply.length, proseBytes);
  }

  async function kept(name) {
    const path = lab.file();
    const engine = await lab.engine(name, path);
    const job = { tag: lab.unique(), ...SHORT };
    await checkWhole(await engine.replyTo(job), job);
    await engine.close();
    await engine.stop();
    const stored = measureTables(path);
    assert(stored.bytes > SHORT.proseBytes, `${name} stored less than the reply.`);
    return stored;
  }

  async function heap(name) {
    const engine = await lab.engine(name, lab.file());
    await engine.replyTo({ tag: lab.unique(), ...WARM_UP });
    const job = { tag: lab.unique(), ...LONG };
    const { reply, growth } = await engine.heapDuring(job);
    await checkWhole(reply, job);
    return growth;
  }

  // Neither is a timing, so the two libraries may run side by side.
  async function both(measure) {
    const [askback, langGraph] = await Promise.all([measure("askback"), measure("langGraph")]);
    return { askback, langGraph };
  }
  return { kept: await both(kept), heapBytes: await both(heap) };
}
