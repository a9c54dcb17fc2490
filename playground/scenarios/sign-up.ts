import { defineAgent } from "askback";
import * as z from "zod";
import { byTopic } from "./any-task";
import { ask, jsonIn, shown, type Play } from "./script";
import type { Scenario } from "./types";

const signedUp = z.object({ name: z.string(), email: z.string(), seats: z.number(), track: z.string() });

const play: Play = function* () {
  const answer = yield* ask("I need a few details, and a form is quicker than asking one by one.", {
    question: "Sign up for the workshop",
    fields: [
      { name: "name", type: "text", label: "Name", required: true },
      { name: "email", type: "email", label: "Email", help: "Nothing is sent to it.", required: true },
      { name: "seats", type: "integer", label: "Seats", min: 1, max: 8, default: 1, required: true },
      {
        name: "track",
        type: "select",
        label: "Track",
        options: ["Basics", "Advanced"],
        default: "Basics",
        required: true,
      },
      { name: "recording", type: "boolean", label: "Send me the recording" },
    ],
  });
  const form = signedUp.safeParse(jsonIn(answer)).data;
  if (!form) return "The form was not filled in, so I have not signed you up.";
  const seats = form.seats === 1 ? "one seat" : `${form.seats} seats`;
  return `Thank you, ${shown(form.name)}. You have **${seats}** on the ${form.track} track, under \`${form.email}\`.`;
};

export const signUp: Scenario = (modelFor) =>
  defineAgent({
    name: "sign-up",
    title: "Workshop desk",
    instructions:
      "Pretend to sign people up for a workshop. Ask once, with fields: name, email, seats (1 to 8) and track (Basics or Advanced). Then confirm.",
    model: modelFor(byTopic([/sign|workshop/i, play])),
    humanInput: true,
  });
