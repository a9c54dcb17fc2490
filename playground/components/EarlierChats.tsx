import type { ChatSummary } from "askback";
import { useAgent, type UseChatsResult } from "askback/react";
import { useEffect, useRef, useState, type MouseEvent } from "react";
import { flushSync } from "react-dom";
import { API, newChatId, RECENT } from "../api";
import { Icon } from "./Icon";
import { useAddress } from "./use-address";

interface EarlierChatsProps {
  list: UseChatsResult;
  onOpen: (chatId: string) => void;
}

export function EarlierChats({ list, onOpen }: EarlierChatsProps) {
  const { chatId, text } = useAddress();
  const { status, lastRun } = useAgent({ api: API, chatId, recent: RECENT });
  const { refresh } = list;

  // The list polls for the other chats. The open one need not wait for that.
  useEffect(() => {
    if (status !== "loading") void refresh();
  }, [chatId, status, lastRun?.id, refresh]);

  return (
    <section>
      <h2>{text.earlierChats}</h2>
      {list.error && <p className="fault">{text.requestFailed}</p>}
      {!list.loading && !list.error && list.chats.length === 0 && <p className="hint">{text.noChats}</p>}
      <ul>
        {list.chats.map((chat) => (
          <li key={chat.id} className="earlier">
            <ChatRow chat={chat} list={list} onOpen={onOpen} />
          </li>
        ))}
      </ul>
      {list.hasMore && (
        <button className="row hint" onClick={list.loadMore}>
          {text.moreChats}
        </button>
      )}
    </section>
  );
}

function ChatRow({ chat, list, onOpen }: EarlierChatsProps & { chat: ChatSummary }) {
  const { chatId, locale, text, hrefWith } = useAddress();
  const [mode, setMode] = useState<"renaming" | "deleting">();
  const link = useRef<HTMLAnchorElement>(null);
  const { id, title, status, updatedAt } = chat;

  function backToLink() {
    flushSync(() => setMode(undefined));
    link.current?.focus();
  }

  function follow(event: MouseEvent) {
    // With one of these keys, the browser opens the link in another tab or window.
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    onOpen(id);
  }

  // `list.error` shows a failure of either.
  const rename = (typed: string) => list.rename(id, typed).then(backToLink, () => {});
  const remove = () =>
    list.remove(id).then(
      () => id === chatId && onOpen(newChatId()),
      () => {},
    );

  if (mode === "renaming") {
    return (
      <input
        className="row"
        aria-label={text.chatTitle}
        defaultValue={title}
        autoFocus
        onFocus={(event) => event.target.select()}
        onKeyDown={({ key, currentTarget, nativeEvent }) => {
          if (nativeEvent.isComposing) return;
          if (key === "Enter") void rename(currentTarget.value);
          if (key === "Escape") backToLink();
        }}
      />
    );
  }

  if (mode === "deleting") {
    // Keep is where the cross was, so that a double tap erases nothing.
    return (
      <>
        <button key="delete" className="row danger" onClick={remove}>
          {text.deleteForGood}
        </button>
        <button key="keep" className="row" autoFocus onClick={backToLink}>
          {text.keepChat}
        </button>
      </>
    );
  }

  return (
    <>
      <a
        ref={link}
        className="row"
        href={hrefWith({ chat: id })}
        aria-current={id === chatId && "page"}
        onClick={follow}
      >
        <span className="dot" data-status={status} role="img" aria-label={text.statuses[status]} />
        <bdi>{title || text.newChat}</bdi>
        <time className="hint" dateTime={new Date(updatedAt).toISOString()}>
          {shortTime(updatedAt, locale)}
        </time>
      </a>
      <button className="row" aria-label={text.renameChat(title)} onClick={() => setMode("renaming")}>
        <Icon name="pencil" />
      </button>
      <button className="row" aria-label={text.deleteChat(title)} onClick={() => setMode("deleting")}>
        <Icon name="cross" />
      </button>
    </>
  );
}

/** The time of day for today, and otherwise the date. */
function shortTime(time: number, locale: string) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(locale, isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}
