import { createChat, defineAgent, tool } from "askback";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { firstCall, modelWithForcedCalls, type ToolPicker } from "../playground/server/forced-calls";
import { clientOf, modelName } from "./support/model";

const { SMALL_CONTEXT_BASE_URL } = process.env;

const FILLER =
  "The harbour was quiet that morning, and the boats lay still while the fishermen mended their nets. ";

/** Calls are always forced here, since these tests are about the request and not about choosing a tool. */
function openChat(pickTool: ToolPicker, options) {
  const model = modelWithForcedCalls(
    { client: clientOf(SMALL_CONTEXT_BASE_URL), model: modelName },
    pickTool,
  );
  const seen = { overflows: 0, inputTokens: [], lastRequest: "" };
  async function generate(request, stream) {
    try {
      const reply = await model.generate(request, stream);
      seen.inputTokens.push(reply.usage?.inputTokens);
      seen.lastRequest = JSON.stringify(request);
      return reply;
    } catch (error) {
      if (error.contextOverflow) seen.overflows++;
      throw error;
    }
  }
  const instructions = "Reply in one short sentence.";
  const agent = defineAgent({
    name: "assistant",
    instructions,
    model: { generate },
    pauseAfter: false,
    ...options,
  });
  const chat = createChat({ agent });
  onTestFinished(() => chat.close());

  async function say(text: string) {
    await chat.send(text);
    return (await chat.settled()).lastRun;
  }
  return { chat, seen, say };
}

describe.skipIf(!SMALL_CONTEXT_BASE_URL)(`${modelName}, with a context of 1,024 tokens`, () => {
  describe.each([
    ["with only the overflow error", {}],
    ["with maxTokens", { maxTokens: 700 }],
  ])("history %s", (_, history) => {
    function expectItWentOn({ chat, seen }, word: string) {
      const { lastRun, items } = chat.getState();
      const notices = items.filter(({ type }) => type === "notice").map(({ code }) => code);
      console.log(`  input tokens: ${seen.inputTokens.join(", ")}; overflows: ${seen.overflows}`);
      console.log(`  notices: ${notices.join(", ")}\n  reply: ${JSON.stringify(lastRun.text.slice(0, 120))}`);
      expect(lastRun.status, lastRun.error?.message).toBe("completed");
      expect(notices).toContain("history_trimmed");
      expect(seen.lastRequest).toContain(word);
      expect(seen.overflows > 0).toBe(history.maxTokens === undefined);
    }

    test("a chat outgrows the context", async () => {
      const opened = openChat(() => undefined, { history });
      for (let day = 1; day <= 7; day++) {
        const run = await opened.say(
          `Diary, day ${day}. ${FILLER.repeat(8)} Is it a calm place? Say yes or no.`,
        );
        expect(run.status, run.error?.message).toBe("completed");
      }
      expectItWentOn(opened, "day 7");
      expect(opened.seen.lastRequest).not.toContain("day 1");
    });

    test("one tool result is larger than the context", async () => {
      const report = `The winner is Okafor. ${FILLER.repeat(500)}`;
      const read_report = tool({
        description: "Reads the report.",
        input: z.object({}),
        execute: () => report,
      });
      const opened = openChat(firstCall("read_report"), { history, tools: { read_report } });
      await opened.say("Who is the winner, according to the report?");
      expectItWentOn(opened, "Okafor");
      expect(opened.chat.getState().items.find(({ type }) => type === "tool").output).toBe(report);
    });

    test("one run outgrows the context", async () => {
      let pagesRead = 0;
      const read_next_page = tool({
        description: "Reads the next page of the report.",
        input: z.object({}),
        execute: () => (++pagesRead < 7 ? `Page ${pagesRead}. ${FILLER.repeat(7)}` : "The winner is Okafor."),
      });
      const pickTool = () => (pagesRead < 7 ? "read_next_page" : undefined);
      const opened = openChat(pickTool, { history, tools: { read_next_page } });
      await opened.say("Who is the winner, according to the report?");
      expectItWentOn(opened, "Okafor");
      expect(opened.seen.lastRequest).toContain("Who is the winner");
      expect(pagesRead).toBe(7);
    });
  });

  test("without history, the error names that option", async () => {
    const { say } = openChat(() => undefined, {});
    const { error } = await say(FILLER.repeat(100));
    console.log(`  error: ${error.message}`);
    expect(error.message).toMatch(/too long.*the option history/s);
  });
});
