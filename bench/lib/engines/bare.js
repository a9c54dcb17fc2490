import OpenAI from "openai";

const PARAMETERS = {
  type: "object",
  properties: { question: { type: "string" }, choices: { type: "array", items: { type: "string" } } },
};
const TOOLS = [{ type: "function", function: { name: "ask_user", parameters: PARAMETERS } }];

/** The floor: one streamed call for each turn, with the messages in memory and nothing stored. */
export function openEngine() {
  const client = new OpenAI();
  const chats = new Map();

  async function turn(chatId, message) {
    if (!chats.has(chatId)) chats.set(chatId, [{ role: "system", content: "Help set up projects." }]);
    const messages = chats.get(chatId);
    messages.push(message);
    const chunks = await client.chat.completions.create({
      model: "fake",
      messages,
      tools: TOOLS,
      stream: true,
    });
    let reply = "";
    let calls;
    for await (const chunk of chunks) {
      const { content = "", tool_calls } = chunk.choices[0].delta;
      reply += content;
      calls ??= tool_calls;
    }
    messages.push({ role: "assistant", content: reply, tool_calls: calls });
    return { questionId: calls?.[0].id, reply };
  }

  return {
    send: (chatId, content) => turn(chatId, { role: "user", content }),
    answer: (chatId, id, content) => turn(chatId, { role: "tool", tool_call_id: id, content }),
    close() {},
  };
}
