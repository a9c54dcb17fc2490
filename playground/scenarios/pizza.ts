import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { namedIn, understand } from "./choose";
import { askAll, call, feedbackIn, jsonIn, shown, type Play } from "./script";
import type { Scenario } from "./types";

const order = z.object({
  size: z.string().min(1).meta({ title: "Size" }),
  toppings: z.string().meta({ title: "Toppings" }),
  quantity: z.int().min(1).max(10).meta({ title: "Quantity" }),
});

export const pizzaTools = {
  place_order: tool({
    title: "Place the order",
    description: "Orders pizza. This is a demonstration: nothing is delivered.",
    input: order,
    needsApproval: { text: "Place this order?" },
    execute: (input) => input,
  }),
};

const SIZE = {
  header: "Size",
  question: "Which size?",
  choices: ["Small", "Medium", "Large"],
  allowFreeform: false,
};
const TOPPINGS = ["Mushrooms", "Olives", "Pepperoni", "Basil"];

const play: Play = function* () {
  const [sizeReply, toppingsReply = ""] = yield* askAll("Good choice. Two things first.", [
    SIZE,
    { header: "Toppings", question: "Which toppings?", choices: TOPPINGS, multiple: true },
  ]);
  const size = yield* understand(sizeReply, SIZE);
  if (!size) return "I need a size to order, so I have ordered nothing. Ask for a pizza whenever you like.";

  // The card gives a list. A message in the chat gives words.
  const list = jsonIn(toppingsReply);
  const toppings = (Array.isArray(list) ? list : namedIn(toppingsReply, TOPPINGS)).join(", ") || "Cheese";
  const result = yield* call("Here is what I understood. Edit it if I missed something.", "place_order", {
    size,
    toppings,
    quantity: 1,
  });
  const placed = order.safeParse(jsonIn(result)).data;
  if (placed)
    return `Ordered: **${placed.quantity} × ${shown(placed.size)}** with ${shown(placed.toppings)}. This is a demonstration, so no pizza is coming.`;
  const feedback = feedbackIn(result);
  return `I have ordered nothing.${feedback ? ` You said: “${shown(feedback)}”.` : ""}`;
};

export const pizzaPart: [RegExp, Play] = [/pizza/i, play];

export const pizza: Scenario = (modelFor) =>
  defineAgent({
    name: "pizza",
    title: "Pizza assistant",
    instructions:
      "Take pizza orders. Ask for the size and the toppings (several), with choices. Then place the order.",
    model: modelFor(byTopic(pizzaPart)),
    tools: pizzaTools,
    humanInput: true,
  });
