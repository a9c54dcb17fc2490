// A throwaway cluster with PostgreSQL's default settings, so each commit is flushed to disk.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import pg from "pg";
import { listen, serveWorker } from "../lib/process.js";

/** Linux counts a process's time in hundredths of a second. */
const MS_PER_TICK = 10;

function findBinaries() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : [];
  const folders = [
    ...process.env.PATH.split(delimiter),
    ...versions.map((name) => join(debian, name, "bin")),
  ];
  const found = folders.find((folder) => existsSync(join(folder, "initdb")));
  if (found && process.platform === "linux") return found;
  throw new Error("This row needs Linux and PostgreSQL's server, with initdb on PATH.");
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

async function freePort() {
  const server = createServer();
  const { port } = new URL(await listen(server));
  await once(server.close(), "close");
  return port;
}

/** The user and system time of a process, and of those of its children that have ended. */
function cpuMsOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((total, ticks) => total + ticks * MS_PER_TICK, 0);
}

const binaries = findBinaries();
const folder = mkdtempSync(join(tmpdir(), "askback-bench-postgres-"));
const [data, passwordFile, password] = [join(folder, "data"), join(folder, "password"), randomUUID()];
const user = unprivileged();
writeFileSync(passwordFile, password);
if (user.uid) for (const path of [folder, passwordFile]) chownSync(path, user.uid, user.gid);
const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: "C" } };
const run = (program, ...args) => execFileSync(join(binaries, program), ["-D", data, ...args], options);

// PostgreSQL detaches itself, so it would outlive a benchmark that is interrupted.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
process.on("exit", () => {
  if (existsSync(join(data, "postmaster.pid"))) run("pg_ctl", "stop", "--wait", "--mode", "immediate");
  rmSync(folder, { recursive: true });
});

run("initdb", "-U", "askback", "-A", "password", `--pwfile=${passwordFile}`, "-E", "UTF8", "--no-sync");
const port = await freePort();
const settings = `-c port=${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`;
run("pg_ctl", "start", "--wait", "--log", join(folder, "log"), "-o", settings);
const mainPid = Number.parseInt(readFileSync(join(data, "postmaster.pid"), "utf8"));
const url = `postgres://askback:${password}@127.0.0.1:${port}/postgres`;
const client = new pg.Client(url);
await client.connect();
const query = async (sql) => (await client.query(sql)).rows;

serveWorker({
  url: () => url,
  query,
  /** Running totals. Only a transaction that writes takes an id, so those ids count the commits. */
  async counts() {
    const [totals] = await query(`SELECT
      pg_snapshot_xmax(pg_current_snapshot())::text::float8 AS commits,
      (pg_current_wal_lsn() - '0/0')::float8 AS "walBytes"`);
    const pids = (await query("SELECT pid FROM pg_stat_activity")).map(({ pid }) => pid);
    return { ...totals, cpuMs: [mainPid, ...pids].reduce((total, pid) => total + cpuMsOf(pid), 0) };
  },
});
