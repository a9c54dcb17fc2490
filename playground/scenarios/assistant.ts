import { defineAgent } from "askback";
import { byTopic } from "./any-task";
import { pizzaPart, pizzaTools } from "./pizza";
import type { Scenario } from "./types";
import { projectPart, projectTools } from "./web-project";

/** Takes whatever is typed into a new chat. */
export const assistant: Scenario = (modelFor) =>
  defineAgent({
    name: "assistant",
    title: "Assistant",
    instructions:
      "Help with any task. Before you start, use ask_user, with choices, for the decision that matters most.",
    model: modelFor(byTopic(pizzaPart, projectPart)),
    tools: { ...projectTools, ...pizzaTools },
    humanInput: true,
  });
