import { createChat, defineAgent, type Model, type ModelReply } from "askback";

/** Gives the model one turn with `ask_user` on offer, and tells what it did and whether a card opened. */
export async function firstReply(model: Model, task: string) {
  let reply: ModelReply | undefined;
  /** What askback told the model, if it sent the reply back. */
  let objection: string | undefined;
  const oneTurn: Model = {
    async generate(request, stream) {
      if (reply) {
        objection = request.messages.at(-1)?.text;
        throw new Error("Only the first reply counts.");
      }
      reply = await model.generate(request, stream);
      return reply;
    },
  };
  const instructions = "Help with any task. Ask when you are unsure.";
  const chat = createChat({
    agent: defineAgent({ name: "assistant", instructions, model: oneTurn, humanInput: true }),
  });
  await chat.send(task);
  const { pending, lastRun } = await chat.settled();
  await chat.close();

  if (!reply) throw new Error(`The model gave no reply: ${lastRun?.error?.message}`);
  const call = reply.toolCalls.find(({ name }) => name === "ask_user");
  return {
    asked: call !== undefined,
    openedCard: pending.length > 0,
    wrote: call?.arguments ?? reply.text,
    objection,
  };
}
