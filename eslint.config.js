import { builtinModules } from "node:module";
import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";
import { rooms } from "./scripts/eslint-rooms.js";

const core = (...paths) => paths.map((path) => `packages/core/src/${path}`);

/** What never reaches a browser. */
const SERVER_ONLY = ["server", "stores/sqlite", "stores/postgres", "channels/terminal"];
/** The parts of core whose job is the page. */
const PAGE_AWARE = core("client/follow.ts", "stores/indexeddb/**", "adapters/page-agent/**");

const noReact = {
  regex: "^(react|react-dom|@radix-ui|askback)(/|$)|/react/src(/|$)",
  message: "Core knows nothing of React, and imports its own files by relative path.",
};
const noNode = {
  regex: `^(node:|(${builtinModules.join("|")})$)|(^|/)(server|sqlite|postgres|terminal)(/|$)`,
  message: "A browser may load this file, so it cannot import Node's modules or the code that does.",
};
const onlyPublic = {
  regex: "^#core/|/packages/(core|react)/|/dist/",
  message: "The playground uses the package as an app would, through its entry points.",
};
const noNext = { regex: "^next(/|$)", message: "Stories run the scenarios too, outside Next.js." };

const restrictImports = (files, ...patterns) => ({
  files,
  rules: { "no-restricted-imports": ["error", { patterns }] },
});

const only = (names, others, message) =>
  Object.keys(names)
    .filter((name) => !(name in others) && !(name in globals.builtin))
    .map((name) => ({ name, message }));
const domGlobals = only(globals.browser, globals.node, "Core's engine also runs where there is no page.");
const nodeGlobals = only(globals.node, globals.browser, "A browser may load this file.");
const restrictGlobals = (files, names) => ({
  files,
  rules: { "no-restricted-globals": ["error", ...names] },
});

const serverOnly = core(...SERVER_ONLY.map((folder) => `${folder}/**`));

export default defineConfig(
  globalIgnores(["**/dist", "**/.next", "**/storybook-static", "**/next-env.d.ts", "**/test-results"]),
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      "@typescript-eslint/no-explicit-any": "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "no-restricted-properties": [
        "error",
        { object: "vi", property: "waitFor", message: "It gives up after a second. Use expect.poll." },
      ],
    },
  },
  { files: ["**/*.{tsx,jsx}", "packages/react/src/**/*.ts"], extends: [reactHooks.configs.flat.recommended] },

  { files: core("**"), plugins: { rooms }, rules: { "rooms/order": "error", "rooms/no-cycle": "error" } },

  // Where two entries match a file, the later one replaces the earlier.
  restrictImports(core("**"), noReact, noNode),
  restrictImports(serverOnly, noReact),
  restrictImports(["packages/react/src/**"], noNode),
  restrictImports(["playground/**/*.{ts,tsx}"], onlyPublic),
  restrictImports(["playground/scenarios/**"], onlyPublic, noNode, noNext),

  restrictGlobals(core("**"), [...domGlobals, ...nodeGlobals]),
  restrictGlobals(serverOnly, domGlobals),
  restrictGlobals([...PAGE_AWARE, "packages/react/src/**", "playground/scenarios/**"], nodeGlobals),
);
