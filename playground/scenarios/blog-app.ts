import { defineAgent, orchestrator, tool, type Plan } from "askback";
import * as z from "zod";
import { answerTo, partsTitled } from "./briefing";
import { namedIn } from "./choose";
import { askAll, call, scriptOf, shown, type Play } from "./script";
import type { Scenario, Script } from "./types";

const DATABASE = { header: "Database", question: "Which database?", choices: ["Postgres", "SQLite"] };
const FRONTEND = { header: "Frontend", question: "Which frontend?", choices: ["Next.js", "Astro"] };
const SIGN_IN = { header: "Sign-in", question: "How do authors sign in?", choices: ["Email link", "GitHub"] };

function stackOf(brief: string) {
  const pick = ({ question, choices }: typeof DATABASE) =>
    namedIn(answerTo(brief, question) ?? "", choices)[0];
  const [database, frontend, signIn] = [DATABASE, FRONTEND, SIGN_IN].map(pick);
  return {
    database: database ?? "Postgres",
    frontend: frontend ?? "Next.js",
    signIn: signIn ?? "Email link",
    isGuessed: !database || !frontend || !signIn,
  };
}

const changesIn = (brief: string) => partsTitled(brief, "Changes that the user asked for");

const clarify: Play = function* () {
  yield* askAll("", [DATABASE, FRONTEND, SIGN_IN]);
  return "ready";
};

function planFor(brief: string): Plan {
  const { database, frontend, signIn, isGuessed } = stackOf(brief);
  const guess = isGuessed ? " Where a reply named none of my choices, I took the first." : "";
  const task = (id: string, agent: string, description: string, ...dependsOn: string[]) => ({
    id,
    agent,
    description,
    dependsOn,
  });
  return {
    summary: `A blog on ${frontend} and ${database}.${guess}`,
    phases: [
      {
        title: "Foundations",
        tasks: [
          task("schema", "backend", `Create the ${database} tables`),
          task("layout", "frontend", `Set up ${frontend} and the layout`),
        ],
      },
      {
        title: "Features",
        tasks: [
          task("sign-in", "backend", `Add sign-in by ${signIn}`, "schema"),
          task("posts", "frontend", "Build the post pages and the editor", "schema", "layout"),
          ...changesIn(brief).map((change, index) =>
            task(`change-${index + 1}`, "frontend", change, "posts"),
          ),
        ],
      },
    ],
  };
}

/** One model clarifies, plans and sums up. The tools that it is offered tell it which. */
const lead: Script = (request) => {
  const offers = (tool: string) => request.tools.some(({ name }) => name === tool);
  const brief = request.messages[0]?.text ?? "";
  if (offers("submit_plan")) return { toolCalls: [{ name: "submit_plan", input: planFor(brief) }] };
  if (offers("ask_user")) return scriptOf(clarify)(request);
  const { database, frontend, signIn } = stackOf(brief);
  const extras = changesIn(brief).map(
    (change) => ` I made a task of your change, “${shown(change)}”, but a script cannot follow it.`,
  );
  return {
    text: `Your blog would run on **${shown(frontend)}** and **${shown(database)}**, with sign-in by ${shown(signIn)}.${extras.join("")} This is a demonstration, so no files were written.`,
  };
};

/** It takes a while, so that there is time to pause the plan. */
const build = tool({
  title: "Build",
  description: "Builds and tests your part. This is a demonstration: it only waits.",
  input: z.object({}),
  async execute(_input, { progress }) {
    for (const stage of ["Writing files", "Checking types", "Running tests"]) {
      progress(stage);
      await new Promise((resolve) => setTimeout(resolve, 700));
    }
    return "Built.";
  },
});

const worker: Play = function* (brief) {
  const note = partsTitled(brief, "The user's note").at(-1);
  const task = partsTitled(brief, "Your task").at(-1) ?? "";
  yield* call("", "build", {});
  const noted = note ? ` A script cannot act on your note, “${shown(note)}”.` : "";
  return `I have played through my task: ${shown(task)}.${noted}`;
};

export const blogApp: Scenario = (modelFor) =>
  orchestrator({
    name: "blog-app",
    title: "Blog builder",
    model: modelFor(lead),
    clarificationPrompt: "Find out the database, the frontend and how authors sign in.",
    agents: Object.entries({ backend: "Tables, APIs and sign-in", frontend: "Pages and styles" }).map(
      ([name, description]) =>
        defineAgent({
          name,
          title: name === "backend" ? "Backend" : "Frontend",
          description,
          instructions: "Call build once. Then say in two sentences how you would do your task.",
          tools: { build },
          model: modelFor(scriptOf(worker)),
        }),
    ),
  });
