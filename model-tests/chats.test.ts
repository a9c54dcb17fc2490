import { createChat, defineAgent, memoryStore, tool, type AgentOptions, type Chat } from "askback";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import * as z from "zod";
import { firstCall, type ToolPicker } from "../playground/server/forced-calls";
import { forcedModel, freeModel, modelName } from "./support/model";

const callsAreForced = inject("callsAreForced");

/** The messages of the latest request to the model. */
let lastMessages = [];

/** `pickTool` is used only for a model that cannot be left to choose tools. */
function agentWith(pickTool: ToolPicker, options: Omit<AgentOptions, "name" | "model">) {
  const model = callsAreForced ? forcedModel(pickTool) : freeModel;
  function generate(request, stream) {
    lastMessages = request.messages;
    return model.generate(request, stream);
  }
  return defineAgent({ name: "assistant", model: { generate }, ...options });
}

function openChat(options: Parameters<typeof createChat>[0]) {
  const chat = createChat(options);
  onTestFinished(() => chat.close());
  return chat;
}

async function nextQuestion(chat: Chat) {
  const { pending, lastRun } = await chat.settled();
  expect(pending, `No question was asked. The run: ${JSON.stringify(lastRun)}`).not.toEqual([]);
  console.log(`  ${pending[0].kind}: ${JSON.stringify(pending[0].text)}`);
  return pending[0];
}

async function finalReply(chat: Chat) {
  const { lastRun, pending } = await chat.settled();
  expect(pending).toEqual([]);
  expect(lastRun?.status, lastRun?.error?.message).toBe("completed");
  console.log(`  reply: ${JSON.stringify(lastRun.text)}`);
  return lastRun.text;
}

/** A model that is too small to choose tools also overlooks results, so it need only be given the word. */
async function expectWordToArrive(chat: Chat, word: string) {
  const reply = await finalReply(chat);
  expect(JSON.stringify(lastMessages)).toContain(word);
  if (callsAreForced) console.log(`  The reply ${reply.includes(word) ? "uses" : "does NOT use"} "${word}".`);
  else expect(reply).toContain(word);
}

// Each answer is a word that no prompt holds, so a reply can only have it from the answer.
const WELCOME = "Ask me which city I live in. Then welcome me to that city.";
const NAME_FORM =
  'Call ask_user with {"question": "What is your name?", "fields": [{"name": "name", "type": "text"}]}. Then greet me by name.';
const asker = agentWith(firstCall("ask_user"), {
  instructions: "Help with any task. Use ask_user for what you do not know.",
  humanInput: true,
});

describe(`${modelName}, ${callsAreForced ? "calls forced with tool_choice" : "unforced"}`, () => {
  test("the main job: a question outlives its chat, and the reply uses the answer", async () => {
    const options = { agent: asker, id: "main", store: memoryStore() };
    const before = openChat(options);
    await before.send(WELCOME);
    const question = await nextQuestion(before);
    expect(JSON.stringify(question)).not.toContain("Lisbon");
    await before.close();

    const after = openChat(options);
    expect(await after.answer(question.id, "Lisbon")).toMatchObject({ ok: true });
    expect(await finalReply(after)).toContain("Lisbon");
  });

  test("a form: the model gets what was filled in", async () => {
    const chat = openChat({ agent: asker });
    await chat.send(NAME_FORM);
    const question = await nextQuestion(chat);
    expect(question.kind).toBe("form");

    const values = Object.fromEntries(
      Object.keys(question.schema.properties).map((key) => [key, "Thandiwe"]),
    );
    expect(await chat.answer(question.id, values)).toMatchObject({ ok: true });
    await expectWordToArrive(chat, "Thandiwe");
  });

  test("an approval: the tool runs once, only after a yes, with the input that was shown", async () => {
    const sent = [];
    const send_email = tool({
      description: "Sends an email.",
      input: z.object({ to: z.string(), subject: z.string() }),
      needsApproval: true,
      execute(input) {
        sent.push(input);
        return "The email was sent.";
      },
    });
    const chat = openChat({
      agent: agentWith(firstCall("send_email"), {
        instructions: "Send email for the user.",
        tools: { send_email },
      }),
    });
    await chat.send('Send an email to ann@example.com with the subject "Lunch".');
    const question = await nextQuestion(chat);
    expect(question).toMatchObject({ kind: "approval", input: { to: "ann@example.com" } });
    expect(sent).toEqual([]);

    await chat.answer(question.id);
    await finalReply(chat);
    expect(sent).toEqual([question.input]);
  });

  test("a typed reply: it closes the card, and the model gets it", async () => {
    const chat = openChat({ agent: asker });
    await chat.send(NAME_FORM);
    const { id } = await nextQuestion(chat);

    await chat.send("My name is Ingrid.");
    await expectWordToArrive(chat, "Ingrid");
    const receipt = chat.getState().items.find((item) => item.type === "question");
    expect(receipt.question).toMatchObject({ id, status: "superseded" });
  });

  test("a checkpoint: it holds the second call until the person continues", async () => {
    let pagesRead = 0;
    const read_next_page = tool({
      description: "Reads the next page of the report.",
      input: z.object({}),
      execute: () =>
        ++pagesRead === 1 ? "Page 1 of 2. Read the next page." : "Page 2 of 2. The winner is Okafor.",
    });
    const agent = agentWith(() => (pagesRead < 2 ? "read_next_page" : undefined), {
      instructions: "Read both pages of the report before you answer.",
      tools: { read_next_page },
      pauseAfter: { toolCalls: 1 },
    });
    const chat = openChat({ agent });
    await chat.send("Who is the winner, according to the report?");
    const question = await nextQuestion(chat);
    expect(question.kind).toBe("checkpoint");
    expect(pagesRead).toBe(1);

    await chat.answer(question.id);
    await expectWordToArrive(chat, "Okafor");
    expect(pagesRead).toBe(2);
  });
});
