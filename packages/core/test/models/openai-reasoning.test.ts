import { expect, it } from "vitest";
import { chunk } from "../support/provider-replies";
import { start } from "./openai-support";

const detail = (text) => ({ reasoning_details: [{ type: "reasoning.text", text }] });

it.each([
  ["reasoning_content", (text) => ({ reasoning_content: text })],
  ["reasoning", (text) => ({ reasoning: text })],
  ["reasoning_details", detail],
  ["two fields at once", (text) => ({ reasoning: text, ...detail(text) })],
  ["thinking parts", (text) => ({ content: [{ type: "thinking", thinking: [{ type: "text", text }] }] })],
])("streams the reasoning in %s once, apart from the text", async (_name, delta) => {
  const chunks = [chunk(delta("Let me ")), chunk(delta("see.")), chunk({ content: "Hi" }, "stop")];
  const { generate, thoughts, deltas } = await start({ chunks });
  await generate();
  expect(thoughts).toEqual(["Let me ", "see."]);
  expect(deltas.join("")).toBe("Hi");
});

it.each(["streamed", "whole"])("gives a %s summary of Responses once, in paragraphs", async (form) => {
  const summary = [{ text: "First." }, { text: "Second." }];
  const output = [
    { type: "reasoning", summary, encrypted_content: "secret" },
    { type: "message", content: "Hi" },
  ];
  const streamed = summary.flatMap(({ text }) => [
    { type: "response.reasoning_summary_part.added" },
    { type: "response.reasoning_summary_text.delta", delta: text },
  ]);
  const chunks = [
    ...(form === "streamed" ? streamed : []),
    { type: "response.completed", response: { output } },
  ];
  const { generate, thoughts } = await start({ chunks }, { api: "responses" });
  await generate();
  expect(thoughts.join("")).toBe("First.\n\nSecond.");
});
