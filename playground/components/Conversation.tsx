import type { Question } from "askback";
import { AgentPanel, Modal, useAgent, useAttention } from "askback/react";
import { useState, type MouseEvent } from "react";
import { API, RECENT } from "../api";
import { scenarioNames, type ScenarioName } from "../scenarios/catalog";
import { Icon } from "./Icon";
import { InvoiceTable } from "./InvoiceTable";
import { Options } from "./Options";
import { useAddress } from "./use-address";

const FEATURED: ScenarioName[] = ["web-project", "invoices", "refund", "blog-app"];

interface ConversationProps {
  modelName: string | undefined;
  onStart: (name: ScenarioName, click: MouseEvent) => void;
}

export function Conversation({ modelName, onStart }: ConversationProps) {
  const { chatId, view, text } = useAddress();
  const chat = useAgent({ api: API, chatId, recent: RECENT });
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState<string>();
  useAttention(chat.pending, { title: true });
  const scenario = scenarioNames.find((name) => name === chat.agent);

  // A new Modal starts with the first question that it is given.
  const pending = chat.pending.toSorted((a, b) => Number(b.id === chosen) - Number(a.id === chosen));
  function openQuestion({ id }: Question) {
    setChosen(id);
    setOpen(true);
  }

  const welcome = (
    <div className="welcome">
      <h3>{text.welcome}</h3>
      <p>{text.welcomeHint}</p>
      <div>
        {FEATURED.map((name) => (
          <button key={name} onClick={(click) => onStart(name, click)}>
            <Icon name={name} />
            <strong>{text.scenarios[name][0]}</strong>
            <span className="hint">{text.scenarios[name][1]}</span>
          </button>
        ))}
      </div>
    </div>
  );

  return (
    <>
      <div className="toolbar">
        <h2>{scenario ? text.scenarios[scenario][0] : text.assistant}</h2>
        <Options chat={chat} />
      </div>
      <p className="model" data-scripted={!modelName}>
        <strong>{modelName ? text.realModel : text.scripted}</strong> {modelName ?? text.scriptedHint}
      </p>
      <AgentPanel
        className="panel"
        chat={chat}
        empty={welcome}
        renderTool={(item) =>
          item.name === "list_invoices" && item.status === "done" ? <InvoiceTable item={item} /> : undefined
        }
        onOpenQuestion={view === "modal" ? openQuestion : undefined}
      />
      {view === "modal" && (
        <Modal key={chosen} chat={{ ...chat, pending }} open={open} onOpenChange={setOpen} />
      )}
    </>
  );
}
