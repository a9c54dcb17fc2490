import assert from "node:assert/strict";
import { interleave } from "../lib/sample.js";

const TRIPS = 100;
const WARM_UP_TRIPS = 300;
/** A message, a question, an answer and a reply. */
const MESSAGES_PER_TRIP = 4;

/** Mean CPU milliseconds for a round trip: in 100 new chats, and in one chat that grows to 100 round trips. */
export default async function roundTrip(lab, { rounds = 5 }) {
  const newChats = (count) => Array.from({ length: count }, lab.unique);
  const engines = {};
  for (const name of ["askback", "langGraph", "bare"]) {
    engines[name] = await lab.engine(name, lab.file());
    await engines[name].roundTrips(newChats(WARM_UP_TRIPS));
  }

  async function measure(name, chatIds, options = {}) {
    const spent = await engines[name].roundTrips(chatIds, options);
    const tripsInLastChat = chatIds.filter((id) => id === chatIds.at(-1)).length;
    // The instructions are one more message, and the last reply is yet to come.
    const sent = await lab.provider.lastMessageCount();
    assert.equal(sent, tripsInLastChat * MESSAGES_PER_TRIP, `${name} did not send the whole history.`);
    return spent;
  }
  const oneChat = () => Array(TRIPS).fill(lab.unique());
  const variants = (chatIds) =>
    Object.fromEntries(Object.keys(engines).map((name) => [name, () => measure(name, chatIds())]));

  const inNewChats = variants(() => newChats(TRIPS));
  const inOneChat = {
    ...variants(oneChat),
    keptOpen: () => measure("askback", oneChat(), { keepOpen: true }),
  };
  return {
    newChats: await interleave(rounds, inNewChats),
    longChat: await interleave(Math.ceil(rounds / 2), inOneChat),
  };
}
