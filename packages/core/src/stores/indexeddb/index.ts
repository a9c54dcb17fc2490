import { lazyConnection } from "../connection";
import { asStore, type Store } from "../types";
import type { ChatKey } from "../../protocol/types";
import { createWatchers, type Watchers } from "../watchers";
import { CHATS, openDatabase, resultOf, type ChatRecord } from "./database";
import { createQueries, table } from "./queries";
import { writeChat } from "./write";

/** Tabs tell each other of their writes. The poll is for a tab that closes between the write and the telling. */
const POLL_MS = 2000;

/** Keeps chats in the browser, for agents that run in the page. Every tab of the site sees the same chats. */
export function indexedDbStore(name = "askback"): Store {
  const connection = lazyConnection(
    async () => {
      const db = await openDatabase(name);
      const tabs = new BroadcastChannel(`askback:${name}`);
      tabs.onmessage = ({ data }: MessageEvent<[ChatKey, number]>) => watchers.notify(...data);
      // Holding on would block a tab with a newer release, or one that deletes the database.
      db.onversionchange = db.onclose = () => void connection.release();
      return { db, tabs };
    },
    ({ db, tabs }) => {
      db.close();
      tabs.close();
    },
  );

  const watchers: Watchers = createWatchers(POLL_MS, () =>
    connection.use(async ({ db }) => {
      const chats = table(db, CHATS);
      const found = await Promise.all(
        watchers
          .keys()
          .map(({ userId, chatId }) => resultOf<ChatRecord | undefined>(chats.get([userId, chatId]))),
      );
      for (const chat of found) if (chat) watchers.notify(chat, chat.head.rev);
    }),
  );

  return asStore({
    ...createQueries((work) => connection.use(({ db }) => work(db))),
    write: ({ userId, chatId }, write) =>
      connection.use(async ({ db, tabs }) => {
        const key = { userId, chatId };
        if (!(await writeChat(db, key, write))) return false;
        tabs.postMessage([key, write.head.rev]);
        watchers.notify(key, write.head.rev);
        return true;
      }),
    watch(key, listener) {
      // Opening is what joins the channel. If it fails, the poll tries again.
      connection.use(() => {}).catch(() => {});
      return watchers.watch(key, listener);
    },
    async release() {
      if (!watchers.any()) await connection.release();
    },
  });
}
