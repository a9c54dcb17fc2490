import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll, beforeAll, describe, test, vi } from "vitest";

function findBinaries() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : [];
  return [...(process.env.PATH ?? "").split(delimiter), ...versions.map((v) => join(debian, v, "bin"))].find(
    (folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "postgres")),
  );
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export async function sql(url, text, values?) {
  const client = new pg.Client(url);
  client.on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

async function startCluster(binaries) {
  const folder = mkdtempSync(join(tmpdir(), "askback-postgres-"));
  const [data, passwordFile, password] = [join(folder, "data"), join(folder, "password"), randomUUID()];
  const user = unprivileged();
  const options = { ...user, cwd: folder, env: { ...process.env, LC_ALL: "C" } };
  writeFileSync(passwordFile, password);
  if (user.uid) for (const path of [folder, passwordFile]) chownSync(path, user.uid, user.gid);
  await promisify(execFile)(
    join(binaries, "initdb"),
    ["-D", data, "-U", "askback", "-A", "password", `--pwfile=${passwordFile}`, "-E", "UTF8", "--no-sync"],
    options,
  );

  const port = await freePort();
  const url = `postgres://askback:${password}@127.0.0.1:${port}/postgres`;
  // The tests kill the database and never the machine, so what it hands to the kernel is safe.
  const settings = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off"];
  let server;

  async function start() {
    let log = "";
    const flags = settings.flatMap((setting) => ["-c", setting]);
    server = spawn(join(binaries, "postgres"), ["-D", data, ...flags], options);
    server.stderr.on("data", (chunk) => (log = (log + chunk).slice(-2000)));
    // eslint-disable-next-line no-restricted-properties -- expect.poll works only inside a test, and this runs before one.
    await vi
      .waitFor(() => sql(url, "SELECT 1"), { timeout: 45_000 })
      .catch((cause) => Promise.reject(new Error(`PostgreSQL did not start:\n${log}`, { cause })));
  }

  /** SIGQUIT is PostgreSQL's immediate shutdown, which the next start treats as a crash. */
  async function stop(signal = "SIGQUIT") {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.kill(signal);
    await once(server, "exit");
  }

  await start();
  return { url, start, stop, remove: () => stop().then(() => rmSync(folder, { recursive: true })) };
}

/**
 * A suite on `DATABASE_URL`, or else on a throwaway cluster. One that `restarts` the database always gets a
 * cluster of its own. `postgres.fresh()` gives the address of an empty schema.
 */
export function describePostgres(name, suite, { restarts = false } = {}) {
  const given = restarts ? undefined : process.env.DATABASE_URL;
  const binaries = findBinaries();
  if (!given && !binaries) {
    const remedy = `Install PostgreSQL's server, with initdb on PATH${restarts ? "" : ", or set DATABASE_URL"}.`;
    const message = `POSTGRESQL IS NOT TESTED: "${name}" has no database. ${remedy}`;
    if (!process.env.CI) process.stderr.write(`\n${"!".repeat(80)}\n${message}\n${"!".repeat(80)}\n\n`);
    test.skipIf(!process.env.CI)(name, () => Promise.reject(new Error(message)));
    return;
  }

  describe(name, () => {
    const schemas = [];
    let cluster;
    beforeAll(async () => {
      if (!given) cluster = await startCluster(binaries);
    });
    afterAll(async () => {
      if (given) for (const schema of schemas) await sql(given, `DROP SCHEMA ${schema} CASCADE`);
      await cluster?.remove();
    });
    suite({
      start: () => cluster.start(),
      stop: (signal?) => cluster.stop(signal),
      async fresh() {
        const url = new URL(given || cluster.url);
        const schema = `askback_test_${randomUUID().replaceAll("-", "")}`;
        await sql(url.href, `CREATE SCHEMA ${schema}`);
        schemas.push(schema);
        url.searchParams.set("options", `--search_path=${schema}`);
        return url.href;
      },
    });
  });
}
