// Runs before anything is installed, so it imports only what Node has.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { installChromium, installPackages, run } from "../scripts/setup.js";

const here = import.meta.dirname;
const installed = join(here, "node_modules/.package-lock.json");

installPackages();
if (
  !existsSync(installed) ||
  statSync(installed).mtimeMs < statSync(join(here, "package-lock.json")).mtimeMs
) {
  // No scripts: they would compile better-sqlite3, which LangGraph's checkpointer is not given here.
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd: here,
  });
}
await installChromium();
