"use client";
import { connectChat } from "askback";
import { AskbackProvider, useChats } from "askback/react";
import { useEffect, useRef, useState, type MouseEvent } from "react";
import { API, newChatId } from "../api";
import { languages } from "../i18n";
import { catalog, type ScenarioName } from "../scenarios/catalog";
import { Conversation } from "./Conversation";
import { ManagerInbox } from "./ManagerInbox";
import { Sidebar } from "./Sidebar";
import { StateMachine } from "./StateMachine";
import { useAddress } from "./use-address";

export function Playground({ modelName }: { modelName: string | undefined }) {
  const { locale, text, go } = useAddress();
  const { labels, dir } = languages[locale];
  const [failed, setFailed] = useState(false);
  const list = useChats({ api: API, pageSize: 10, pollMs: 3000 });
  const isStarting = useRef(false);
  const main = useRef<HTMLElement>(null);

  // A layout cannot read the address, and the modal is drawn outside this tree.
  useEffect(() => void Object.assign(document.documentElement, { lang: locale, dir }), [locale, dir]);

  function focusChat() {
    // On a phone the menu is about to fold, so where the chat is now is not where it will be.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  function open(chatId: string) {
    setFailed(false);
    go({ chat: chatId });
    focusChat();
  }

  /** Each run of a scenario starts with the same message, so its chat is named and numbered instead. */
  function freeTitle(name: ScenarioName) {
    const [title] = text.scenarios[name];
    const taken = new Set(list.chats.map((chat) => chat.title));
    if (!taken.has(title)) return title;
    let number = 2;
    while (taken.has(`${title} ${number}`)) number++;
    return `${title} ${number}`;
  }

  async function start(name: ScenarioName, click: MouseEvent) {
    // The second half of a double click may come before or after the first chat has started.
    if (isStarting.current || click.detail > 1) return;
    isStarting.current = true;
    setFailed(false);
    // Now, and not once the server has replied: by then the person may be typing.
    focusChat();
    const chatId = newChatId();
    const chat = connectChat({ api: API, chatId });
    try {
      await chat.switchAgent(name);
      await chat.send(catalog[name].prompt);
      go({ chat: chatId });
      // The list shows a failure, and the chat works without a title.
      void list.rename(chatId, freeTitle(name));
    } catch {
      setFailed(true);
    } finally {
      isStarting.current = false;
      await chat.close();
    }
  }

  return (
    <div className="page" lang={locale} dir={dir}>
      <Sidebar list={list} onOpen={open} onStart={start} onSkip={focusChat} />
      <main ref={main} tabIndex={-1}>
        {failed && (
          <p className="fault" role="alert">
            {text.requestFailed}
          </p>
        )}
        <AskbackProvider labels={labels} locale={locale} dir={dir}>
          <Conversation modelName={modelName} onStart={start} />
        </AskbackProvider>
      </main>
      <aside className="inspector">
        <StateMachine />
        <ManagerInbox />
      </aside>
    </div>
  );
}
