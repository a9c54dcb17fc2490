// One server, run as a process of its own by deployment.ts, which also says what "#stack" is.
import { settings } from "./prepare-process";
import { createAgent } from "#stack";
import { createAgentServer, toNodeListener } from "askback/server";
import { sqliteStore } from "askback/sqlite";
import { createServer } from "node:http";
import { join } from "node:path";
import { createApp } from "./app";

const server = createAgentServer({
  basePath: "/api",
  agents: [await createAgent(createApp(settings))],
  store: sqliteStore(join(settings.folder, "askback.db")),
  authorize: () => "ann",
  limits: { tickMs: 100, requestsPerMinute: 1e9, leaseMs: settings.leaseMs },
});
const http = createServer(toNodeListener(server));
http.listen(0, "127.0.0.1", () => process.send({ port: http.address().port }));
