import assert from "node:assert/strict";
import { interleave } from "../lib/sample.js";

const STREAMS = 20;

const post = (url, body) =>
  fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

async function readUntil(response, last) {
  let tail = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    tail = tail.slice(-50) + text;
    if (tail.includes(last)) return;
  }
  assert.fail(`The stream (${response.status}) ended before "${last}": ${tail}`);
}

/** Each sends one message and gives the response that streams the reply. */
const clients = {
  relay: (url, content) => post(`${url}/api/chat`, { messages: [{ role: "user", content }] }),
  "ai-sdk": (url, text) =>
    post(`${url}/api/chat`, { messages: [{ id: "1", role: "user", parts: [{ type: "text", text }] }] }),
  async askback(url, text, chatId) {
    const events = await fetch(`${url}/api/chat/${chatId}/events`);
    const sent = await post(`${url}/api/chat/${chatId}/messages`, { text });
    assert.equal(sent.status, 202, await sent.text());
    return events;
  },
};

/** Microseconds of the server's CPU for a delta, with twenty streams at once, by the gap between deltas. */
export default async function serverCpu(lab, { rounds = 7 }) {
  async function start(api, env) {
    const host = await lab.host(api, env);
    const url = await host.url();
    async function measure(words, gapMs) {
      const before = await host.cpuMs();
      const streams = Array.from({ length: STREAMS }, async () => {
        const tag = lab.unique();
        await readUntil(await clients[api](url, JSON.stringify({ tag, words, gapMs }), tag), `Last ${tag}.`);
      });
      await Promise.all(streams);
      return (((await host.cpuMs()) - before) * 1000) / (STREAMS * words);
    }
    // Warms the compiler.
    await measure(500, 2);
    return measure;
  }
  const servers = Object.entries({
    relay: await start("relay"),
    memory: await start("askback"),
    sqlite: await start("askback", { SQLITE_PATH: lab.file() }),
    aiSdk: await start("ai-sdk"),
  });
  const paced = (words, gapMs) =>
    interleave(
      rounds,
      Object.fromEntries(servers.map(([name, measure]) => [name, () => measure(words, gapMs)])),
    );
  return { 5: await paced(600, 5), 20: await paced(200, 20) };
}
