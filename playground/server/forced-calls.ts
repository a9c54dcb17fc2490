import type { Model, ModelRequest } from "askback";
import { openaiModel } from "askback/openai";
import type OpenAI from "openai";

/** Names the tool that the model must call next, or gives `undefined` for a reply in words. */
export type ToolPicker = (request: ModelRequest) => string | undefined;

/** For a model that is too small to choose tools reliably. It still writes the arguments, and all of its text. */
export function modelWithForcedCalls(
  options: { client: OpenAI; model: string },
  pickTool: ToolPicker,
): Model {
  // A request without tools leaves both of these out.
  const model = openaiModel({ ...options, tool_choice: "required", parallel_tool_calls: false });
  return {
    generate(request, stream) {
      const name = pickTool(request);
      // llama.cpp takes no tool's name in `tool_choice`, so the tool is named by offering no other.
      const tools = request.tools.filter((tool) => tool.name === name);
      return model.generate({ ...request, tools }, stream);
    },
  };
}

/** Forces a call after each message from the person, and again if that call could not be read. */
export function firstCall(name: string): ToolPicker {
  return ({ messages }) => {
    const last = messages.at(-1);
    return last?.role === "user" || last?.text.startsWith("Error: ") ? name : undefined;
  };
}
