import type { Model } from "askback";
import { firstReply } from "../support/first-reply";
import type { Tasks } from "./tasks";

async function countAsks(model: Model, tasks: string[]) {
  let calls = 0;
  let cards = 0;
  for (const task of tasks) {
    const { asked, openedCard, wrote, objection } = await firstReply(model, task);
    if (asked) calls++;
    if (openedCard) cards++;
    const outcome = openedCard ? "card" : asked ? "bad call" : "no call";
    console.log(`  ${outcome.padEnd(8)} ${task} ${JSON.stringify(wrote.replace(/\s+/g, " ").slice(0, 160))}`);
    if (objection) console.log(`           It was told: ${JSON.stringify(objection)}`);
  }
  return { calls, cards };
}

export async function measureChoosing(model: Model, { lacking, complete }: Tasks) {
  const needed = await countAsks(model, lacking);
  const needless = await countAsks(model, complete);
  console.log(`Asked when it should: ${needed.calls} of ${lacking.length}`);
  console.log(`Asked needlessly: ${needless.calls} of ${complete.length}`);
  console.log(
    `Calls that opened a card: ${needed.cards + needless.cards} of ${needed.calls + needless.calls}`,
  );
}

/** A model that seldom asks makes too few calls to judge its arguments by, so `model` is made to call. */
export async function measureArguments(model: Model, { lacking }: Tasks) {
  const { cards } = await countAsks(model, lacking);
  console.log(`Forced calls that opened a card: ${cards} of ${lacking.length}`);
}
