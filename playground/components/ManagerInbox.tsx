import { AskbackProvider, QuestionInbox, useInbox } from "askback/react";
import { useState } from "react";
import { API, MANAGER_HEADER, MANAGERS } from "../api";
import { languages } from "../i18n";
import { useAddress } from "./use-address";

export function ManagerInbox() {
  const { locale, text } = useAddress();
  const { labels, dir } = languages[locale];
  const [manager, setManager] = useState(MANAGERS[0]?.name ?? "");
  return (
    <section className="manager" aria-label={text.manager}>
      <h2>{text.manager}</h2>
      <p className="hint">{text.managerHint}</p>
      <div className="switch" role="group" aria-label={text.signedInAs} lang="en">
        {MANAGERS.map(({ name }) => (
          <button key={name} aria-pressed={name === manager} onClick={() => setManager(name)}>
            {name}
          </button>
        ))}
      </div>
      {/* A provider holds one person's drafts, so each manager gets a new one, apart from the customer's. */}
      <AskbackProvider key={manager} labels={labels} locale={locale} dir={dir}>
        <Inbox manager={manager} />
      </AskbackProvider>
    </section>
  );
}

function Inbox({ manager }: { manager: string }) {
  const inbox = useInbox({ api: API, headers: { [MANAGER_HEADER]: manager }, pollMs: 1500 });
  return <QuestionInbox inbox={inbox} />;
}
