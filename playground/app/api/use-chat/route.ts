import { convertToModelMessages, stepCountIs, streamText, tool, type UIMessage } from "ai";
import { askUserTool } from "askback/ai-sdk";
import * as z from "zod";
import { scriptedModel } from "./scripted-model";

const tools = {
  ask_user: askUserTool(),
  order_pizza: tool({
    title: "Order a pizza",
    description: "Orders a pizza. In the playground, nothing is ordered.",
    inputSchema: z.object({ topping: z.string(), euros: z.number() }),
    needsApproval: true,
    execute: ({ topping }) => `Ordered: ${topping}`,
  }),
};

export async function POST(request: Request) {
  const { messages } = (await request.json()) as { messages: UIMessage[] };
  return streamText({
    model: scriptedModel,
    messages: await convertToModelMessages(messages, { tools }),
    tools,
    stopWhen: stepCountIs(5),
  }).toUIMessageStreamResponse();
}
