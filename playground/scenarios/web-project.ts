import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { choose } from "./choose";
import { call, shown, type Play } from "./script";
import type { Scenario } from "./types";

export const projectTools = {
  create_project: tool({
    title: "Create the project",
    description: "Creates a web project. This is a demonstration: it writes no files.",
    input: z.object({ framework: z.string(), database: z.string() }),
    execute: (input) => ({ folder: "my-app", ...input }),
  }),
};

/** What the script also understands when it is typed. */
const OTHER_FRAMEWORKS = [
  "SvelteKit",
  "Svelte",
  "Remix",
  "Nuxt",
  "Vue",
  "Angular",
  "Django",
  "Rails",
  "Laravel",
];
const OTHER_DATABASES = ["PostgreSQL", "MySQL", "MariaDB", "DuckDB", "Redis", "DynamoDB", "Supabase"];

const play: Play = function* () {
  const framework = yield* choose(
    "Happy to. Two things are hard to change later, so I will ask first.",
    {
      question: "Which framework do you want to use?",
      choices: [
        { label: "Next.js", description: "Pages and an API in one app" },
        { label: "Vite", description: "A single-page app that starts fast" },
        { label: "Astro", description: "Mostly content, with little JavaScript" },
      ],
    },
    OTHER_FRAMEWORKS,
  );
  const database = yield* choose(
    framework ? `${shown(framework)} it is.` : "I will take Next.js, then.",
    {
      question: "Which database should it use?",
      choices: [
        { label: "Postgres", description: "For several servers and data that grows" },
        { label: "SQLite", description: "One file, and nothing to run" },
        { label: "MongoDB", description: "Documents with no fixed schema" },
      ],
    },
    OTHER_DATABASES,
  );
  const input = { framework: framework ?? "Next.js", database: database ?? "SQLite" };
  yield* call(
    database ? "" : "SQLite is the easiest to replace, so I will start there.",
    "create_project",
    input,
  );
  return `Your project uses **${shown(input.framework)}** with **${shown(input.database)}**. This is a demonstration, so no files were written.`;
};

export const projectPart: [RegExp, Play] = [/\bweb|\bset up .*(project|app)/i, play];

export const webProject: Scenario = (modelFor) =>
  defineAgent({
    name: "web-project",
    title: "Project assistant",
    instructions:
      "Set up web projects. Ask for the framework, then for the database, with choices. Then create it.",
    model: modelFor(byTopic(projectPart)),
    tools: projectTools,
    humanInput: true,
  });
