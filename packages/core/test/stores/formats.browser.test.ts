import { randomId } from "#core/id";
import { resultOf } from "#core/stores/indexeddb/database";
import { indexedDbStore } from "askback/indexeddb";
import { test } from "vitest";
import { commands } from "vitest/browser";
import { fillSample } from "./sample-app";
import { finishesEveryRun, FORMATS } from "./sample-check";
import { fillLongChat } from "./sample-long-chat";
import { fillOutbox } from "./sample-outbox";

const fileOf = (format) => `packages/core/test/stores/fixtures/format-${format}/indexeddb.json`;

async function dump(db, name) {
  const store = db.transaction(name).objectStore(name);
  const indexes = Array.from(store.indexNames, (index) => [index, store.index(index).keyPath]);
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records = values.map((value, at) => (store.keyPath ? [value] : [value, keys[at]]));
  return { name, keyPath: store.keyPath, indexes, records };
}

if (import.meta.env.VITE_RECORD_SAMPLE) {
  test("records the sample of the newest format", async () => {
    const name = randomId();
    await fillSample(indexedDbStore(name));
    await fillLongChat(indexedDbStore(name));
    await fillOutbox(indexedDbStore(name));
    const db = await resultOf(indexedDB.open(name));
    const stores = await Promise.all(Array.from(db.objectStoreNames, (store) => dump(db, store)));
    await commands.writeFile(fileOf(db.version), `${JSON.stringify(stores)}\n`, { flag: "wx" });
  });
}

test.each(FORMATS)("IndexedDB opens the sample of format %i and finishes its runs", async (format) => {
  const stores = JSON.parse(await commands.readFile(fileOf(format)));
  const database = randomId();
  const request = indexedDB.open(database, format);
  request.onupgradeneeded = () => {
    for (const { name, keyPath, indexes, records } of stores) {
      const store = request.result.createObjectStore(name, { keyPath });
      for (const index of indexes) store.createIndex(...index);
      for (const record of records) store.add(...record);
    }
  };
  (await resultOf(request)).close();
  await finishesEveryRun(indexedDbStore(database), format);
});
