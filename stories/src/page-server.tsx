import { connectChat, defineAgent, memoryStore, type RemoteOptions } from "askback";
import { scriptedModel } from "askback/testing";
import { useEffect, useState, type ReactNode } from "react";
// The server's own entry point also loads its adapter for Node, which a browser cannot.
import { createAgentServer } from "#core/server/server";

const OPENINGS = { trip: "Plan a trip to Lisbon", invoices: "Sum up the invoices", blog: "Set up a blog" };

const whichDatabase = { question: "Which database should the blog use?", choices: ["Postgres", "SQLite"] };

const model = scriptedModel(({ messages }) => {
  const last = messages.at(-1);
  if (last.text === OPENINGS.blog) return { toolCalls: [{ name: "ask_user", input: whichDatabase }] };
  if (last.role === "tool") return { text: "That question is closed, and my script ends here." };
  return { text: "I am a scripted model, and have no reply to that." };
});

const agent = defineAgent({
  name: "assistant",
  title: "Assistant",
  instructions: "Help.",
  model,
  humanInput: true,
});

async function startChats(remote: RemoteOptions) {
  for (const [chatId, text] of Object.entries(OPENINGS)) {
    const chat = connectChat({ ...remote, chatId });
    await chat.send(text);
    await chat.settled();
    await chat.close();
  }
}

/** Forty items, in the chat "long". */
export async function startLongChat(remote: RemoteOptions) {
  const chat = connectChat({ ...remote, chatId: "long" });
  for (let number = 1; number <= 20; number++) await chat.run(`Message ${number}`);
  await chat.close();
}

interface PageServerProps {
  /** Fills the server. By default with three chats, in one of which a question waits. */
  start?: (remote: RemoteOptions) => Promise<void>;
  children: (server: RemoteOptions) => ReactNode;
}

/** Runs askback's server in the page. */
export function PageServer({ start = startChats, children }: PageServerProps) {
  const [remote, setRemote] = useState<RemoteOptions>();
  useEffect(() => {
    const server = createAgentServer({
      basePath: "/api/agent",
      agents: [agent],
      store: memoryStore(),
      authorize: () => "reader",
    });
    const options = { api: "/api/agent", fetch: (url, init) => server.fetch(new Request(url, init)) };
    const started = start(options).then(() => setRemote(options));
    return () => void started.then(() => server.close());
  }, [start]);
  return (
    <>
      <p>
        <small>The server runs in this page, and its model is scripted.</small>
      </p>
      {remote && children(remote)}
    </>
  );
}
