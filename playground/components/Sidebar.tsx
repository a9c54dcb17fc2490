import { useAgent, type UseChatsResult } from "askback/react";
import { useState, type MouseEvent } from "react";
import { API, newChatId, RECENT } from "../api";
import { catalog, scenarioNames, type ScenarioName } from "../scenarios/catalog";
import { EarlierChats } from "./EarlierChats";
import { Icon } from "./Icon";
import { useAddress } from "./use-address";

interface SidebarProps {
  list: UseChatsResult;
  onOpen: (chatId: string) => void;
  onStart: (name: ScenarioName, click: MouseEvent) => void;
  onSkip: () => void;
}

export function Sidebar({ list, onOpen, onStart, onSkip }: SidebarProps) {
  const { chatId, text } = useAddress();
  const { agent } = useAgent({ api: API, chatId, recent: RECENT });
  /** Only a narrow screen folds the menu away. */
  const [expanded, setExpanded] = useState(false);

  function open(id: string) {
    setExpanded(false);
    onOpen(id);
  }
  function start(name: ScenarioName, click: MouseEvent) {
    setExpanded(false);
    onStart(name, click);
  }

  return (
    <header className="sidebar">
      <button className="skip" onClick={onSkip}>
        {text.skipToChat}
      </button>
      <div className="brand">
        <img src="/icon.svg" alt="" width={22} height={22} />
        <h1>
          askback <span>{text.playground}</span>
        </h1>
        <button
          className="row"
          aria-label={text.menu}
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        >
          <Icon name={expanded ? "cross" : "menu"} />
        </button>
      </div>
      <nav data-expanded={expanded}>
        <button className="row new-chat" onClick={() => open(newChatId())}>
          <Icon name="plus" />
          {text.newChat}
        </button>
        {(["agents", "workflows"] as const).map((group) => (
          <section key={group}>
            <h2>{text[group]}</h2>
            <ul>
              {scenarioNames
                .filter((name) => catalog[name].group === group)
                .map((name) => (
                  <li key={name}>
                    <button
                      className="row"
                      title={text.scenarios[name][1]}
                      aria-current={name === agent}
                      onClick={(click) => start(name, click)}
                    >
                      <Icon name={name} />
                      {text.scenarios[name][0]}
                    </button>
                  </li>
                ))}
              {group === "agents" && (
                <li>
                  <a className="row" href="/use-chat">
                    <Icon name="arrow" />
                    {text.withUseChat}
                  </a>
                </li>
              )}
            </ul>
          </section>
        ))}
        <EarlierChats list={list} onOpen={open} />
      </nav>
    </header>
  );
}
