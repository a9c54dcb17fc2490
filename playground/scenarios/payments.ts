import { defineAgent, tool } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { choose } from "./choose";
import { ask, call, jsonIn, type Play } from "./script";
import type { Scenario } from "./types";

const settings = (checkout: string) => `export default {
  currency: "usd",
  checkout: "${checkout}",
  receipts: ${checkout !== "off"},
};
`;

const code = (text: string) => `\`\`\`tsx\n${text}\n\`\`\``;

const CHECKOUTS = [
  {
    label: "Hosted",
    description: "A page that the provider runs",
    recommended: true,
    preview: code("const { url } = await checkout(cart);\nredirect(url);"),
  },
  {
    label: "Embedded",
    description: "Their form, inside your page",
    preview: code('<Checkout\n  cart={cart}\n  onPaid={() => go("/thanks")}\n/>'),
  },
  {
    label: "Custom",
    description: "Your own fields, and more to maintain",
    preview: code("<form onSubmit={pay}>\n  <CardNumber />\n  <Expiry />\n</form>"),
  },
];

const tools = {
  check_key: tool({
    title: "Check the key",
    description:
      "Checks an API key, given as the handle of a secret. This is a demonstration: it goes nowhere.",
    input: z.object({ key: z.string().meta({ title: "Key" }) }),
    readOnly: true,
    execute: async ({ key }, { reveal }) => ({ characters: (await reveal(key)).length }),
  }),
  set_checkout: tool({
    title: "Change the settings",
    description: "Turns a checkout on. This is a demonstration: no file is written.",
    input: z.object({ checkout: z.enum(["hosted", "embedded", "custom"]).meta({ title: "Checkout" }) }),
    needsApproval: ({ checkout }) => ({
      text: "Save this change?",
      approveLabel: "Save",
      diff: { title: "payments.config.ts", before: settings("off"), after: settings(checkout) },
    }),
    execute: (input) => input,
  }),
};

const checked = z.object({ characters: z.number() });

const play: Play = function* () {
  const checkout = yield* choose("", {
    question: "Which kind of checkout do you want?",
    choices: CHECKOUTS,
    allowFreeform: false,
  });
  if (!checkout) return "No checkout was picked, so I have changed nothing.";

  const answer = yield* ask("Next I need a key. I get only a handle to it, never the key itself.", {
    question: "Enter the provider's API key",
    fields: [{ name: "key", type: "secret", label: "API key", help: "Make one up.", required: true }],
  });
  const handle = /secret:[\w-]+/.exec(answer ?? "")?.[0];
  if (!handle) return "I have no key, so I have changed nothing.";
  const key = checked.safeParse(jsonIn(yield* call("", "check_key", { key: handle }))).data;
  if (!key) return "The key could not be read, so I have changed nothing.";

  const lead = `My tool could read the key, which has ${key.characters} characters.`;
  const saved = jsonIn(yield* call(lead, "set_checkout", { checkout: checkout.toLowerCase() }));
  return saved
    ? `You approved the **${checkout.toLowerCase()}** checkout. This is a demonstration, so no file was written.`
    : "The change was not approved, so payments stay off.";
};

export const payments: Scenario = (modelFor) =>
  defineAgent({
    name: "payments",
    title: "Setup assistant",
    instructions:
      "Ask which checkout to use, with choices. Ask for the API key with a field of type secret, and check it. Then set the checkout.",
    model: modelFor(byTopic([/payment|checkout/i, play])),
    tools,
    humanInput: true,
  });
