import { createAgentServer } from "askback/server";
import { sqliteStore } from "askback/sqlite";
import { after } from "next/server";
import { API, MANAGER_HEADER, MANAGERS } from "../../../../api";
import { createAgents } from "../../../../scenarios";
import { chooseModel } from "../../../../server/model";
import { subscription } from "../../../../server/subscription";

const modelFor = chooseModel();
const settings = { escalateAfterMs: Number(process.env.PLAYGROUND_ESCALATE_MS) || undefined };

const server = createAgentServer({
  basePath: API,
  agents: [...createAgents(modelFor, settings), subscription(modelFor)],
  store: sqliteStore(process.env.PLAYGROUND_DB || "chats.db"),
  authorize({ headers }) {
    const manager = MANAGERS.find(({ name }) => name === headers.get(MANAGER_HEADER));
    return manager ? { id: manager.name, ...manager } : { id: "customer", name: "Customer" };
  },
  // Made up at each start, since the secrets are too. An app keeps its key in the environment.
  secretKey: crypto.randomUUID(),
  waitUntil: after,
});

// On a signal, Next.js waits for every open connection, and a tab that is open always has one.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => void server.close().finally(() => process.exit()));
}

export const { GET, POST, DELETE, OPTIONS } = server;
