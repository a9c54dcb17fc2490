// A scripted Chat Completions server. The person's last message is JSON that says what to stream.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, serveWorker } from "../lib/process.js";
import { markdownDeltas, proseDeltas, QUESTION, tokenDeltas } from "../lib/texts.js";

const jobs = new Map();
let replies = 0;
let lastMessageCount;

function job(tag) {
  if (!jobs.has(tag)) {
    const entry = {};
    entry.finished = new Promise((resolve) => (entry.finish = resolve));
    jobs.set(tag, entry);
  }
  return jobs.get(tag);
}

const textOf = ({ content }) =>
  typeof content === "string" ? content : content.map((part) => part.text).join("");

/** A page looks for the marks with the job's tag. A text whose length matters has none. */
function deltasFor({ tag, words, markdownBytes, proseBytes }) {
  if (proseBytes) return tokenDeltas(proseBytes);
  const deltas = markdownBytes ? markdownDeltas(markdownBytes) : proseDeltas(words);
  deltas[0] = `First ${tag}. ${markdownBytes ? "\n\n" : ""}${deltas[0]}`;
  deltas[deltas.length - 1] += ` Last ${tag}.`;
  return deltas;
}

async function reply(request, response) {
  const { messages } = await json(request);
  const last = messages.at(-1);
  lastMessageCount = messages.length;
  // LangGraph takes a reply with a known id for a new version of that message.
  const id = `chatcmpl-${replies++}`;
  const write = (delta, finish_reason = null) => {
    const choices = [{ index: 0, delta, finish_reason }];
    const chunk = { id, object: "chat.completion.chunk", created: 1, model: "fake", choices };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  write({ role: "assistant", content: "" });

  if (last.role === "tool") {
    write({ content: `Going on with ${/Postgres|MySQL|SQLite/.exec(textOf(last))?.[0]}.` });
    write({}, "stop");
    return response.end("data: [DONE]\n\n");
  }

  const wanted = JSON.parse(textOf(last));
  const { tag, gapMs = 5, thinkMs = 0, ask } = wanted;
  const deltas = deltasFor(wanted);
  await sleep(thinkMs);
  const firstAt = Date.now();
  const start = performance.now();
  for (const [index, content] of deltas.entries()) {
    // Paced against the start, so that a late timer does not stretch the stream.
    const wait = start + index * gapMs - performance.now();
    if (wait > 0) await sleep(wait);
    write({ content });
  }
  if (ask) {
    const call = { name: "ask_user", arguments: JSON.stringify(QUESTION) };
    write({ tool_calls: [{ index: 0, id: `call_${tag}`, type: "function", function: call }] });
  }
  write({}, ask ? "tool_calls" : "stop");
  response.end("data: [DONE]\n\n");
  job(tag).finish({ firstAt, text: deltas.join("") });
}

const url = await listen(createServer(reply));
serveWorker({
  url: () => url,
  finished: (tag) => job(tag).finished,
  lastMessageCount: () => lastMessageCount,
});
