import assert from "node:assert/strict";

/** Reads a stream of events up to the one at position `seq`. */
async function readEvents(response, seq) {
  const chunks = [];
  let tail = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    chunks.push(text);
    tail = tail.slice(-50) + text;
    const positions = [...tail.matchAll(/^id: (\d+)\n/gm)].map((match) => Number(match[1]));
    if (positions.some((position) => position >= seq)) break;
  }
  return chunks.join("");
}

/**
 * Makes every kind of request to one chat of workers/server.js, checks that each did its job, and erases the chat.
 * Gives, for each, the longest block of the server's event loop in milliseconds.
 */
export async function everyRequest(server, chatId, messages) {
  const base = await server.url();
  const chat = `/chat/${chatId}`;
  const blocks = {};

  async function request(name, path, { read = (response) => response.text(), ...init } = {}) {
    await server.startWatching();
    const response = await fetch(base + path, init);
    if (!response.ok) assert.fail(`${path} gave ${response.status}: ${await response.text()}`);
    const text = await read(response);
    blocks[name] = Math.max(blocks[name] ?? 0, await server.stopWatching());
    return text;
  }
  const get = async (name, path) => JSON.parse(await request(name, path));
  const recent = () => get("GET ?recent", `${chat}?recent=100`);
  /** Gives the chat's state afterwards. */
  async function post(path, body = {}) {
    const init = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    await request(`POST ${path.split("/").at(-1)}`, path, init);
    return recent();
  }
  const send = (text) => post(`${chat}/messages`, { text });
  const ask = async (text = "Set up a project.") => `/questions/${(await send(text)).pending[0].id}`;
  const wentOn = ({ lastRun }, choice) => assert.equal(lastRun.text, `Going on with ${choice}.`);

  const { items, seq } = await recent();
  const earlier = await get("GET ?before", `${chat}?recent=100&before=${encodeURIComponent(items[0].id)}`);
  assert(earlier.items.length > 0 && earlier.items.at(-1).id !== items.at(-1).id);
  assert((await get("whole GET", chat)).items.length >= messages);
  for (const query of ["after=0", "after=0&once"]) {
    const read = (response) => readEvents(response, seq);
    const text = await request(`GET events?${query}`, `${chat}/events?${query}`, { read });
    assert.equal(new Set(text.match(/(Message|Reply) \d+:/g)).size, messages);
  }

  const question = await ask();
  assert.equal((await get("GET question", question)).question.status, "pending");
  assert.equal((await get("GET inbox", "/inbox")).questions.length, 1);
  assert.equal((await post(`${question}/extend`)).status, "waiting");
  assert.equal((await post(`${chat}/pause`)).activeRun.paused, true);
  assert.equal((await post(`${chat}/resume`)).activeRun.paused, false);
  wentOn(await post(`${question}/answer`, { answer: "MySQL" }), "MySQL");
  wentOn(await post(`${await ask()}/decline`), "no answer");
  assert.equal((await post(`${await ask("Deploy.")}/withdraw`)).pending.length, 0);
  assert.equal((await send("Fail.")).lastRun.status, "failed");
  assert.equal((await post(`${chat}/retry`)).status, "waiting");
  assert.equal((await post(`${chat}/cancel`)).lastRun.status, "cancelled");
  assert.equal((await post(`${chat}/agent`, { name: "other" })).agent, "other");
  wentOn(await post(`${await ask()}/answer`, { answer: "SQLite" }), "SQLite");
  assert.equal((await get("GET question", question)).question.answer, "MySQL");
  await post(`${chat}/title`, { title: "Renamed" });
  assert.equal((await get("GET chats", "/chats")).chats[0].title, "Renamed");
  await request("DELETE", chat, { method: "DELETE" });
  assert.equal((await recent()).items.length, 0);
  return blocks;
}
