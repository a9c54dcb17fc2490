import { screen } from "@testing-library/react";
import { tool } from "askback";
import { de } from "askback/locales";
import { AskbackProvider, Modal, useAgent, useGrants } from "askback/react";
import { expect, test, vi } from "vitest";
import { page } from "vitest/browser";
import * as z from "zod";
import { scriptedAgent, serve, show, showHook } from "./support/panel";

const press = (name) => page.getByRole("button", { name, exact: true }).click();

/** Starts a run on a real server, and shows its questions in a modal. */
async function start(agent, labels) {
  const wire = serve(agent);
  const options = { api: "/api", fetch: wire.fetch };
  const App = () => <Modal chat={useAgent({ ...options, chatId: "a" })} />;
  show(
    <AskbackProvider labels={labels}>
      <App />
    </AskbackProvider>,
  );
  const chat = wire.server.chat({ userId: "ann", chatId: "a" });
  return { options, chat, ended: chat.run("Go") };
}

const remindTool = (needsApproval, execute) =>
  tool({
    description: "",
    title: "Send a reminder",
    input: z.object({ to: z.string().meta({ title: "Customer" }) }),
    needsApproval,
    execute,
  });
const remind = (...names) => ({ toolCalls: names.map((to) => ({ name: "remind", input: { to } })) });

test("two questions of one step are one card", async () => {
  const asking = (header) => ({
    name: "ask_user",
    input: { header, question: `${header}?`, choices: ["A", "B"] },
  });
  const { chat, ended } = await start(
    scriptedAgent([{ toolCalls: [asking("Size"), asking("Colour")] }, { text: "Done" }]),
  );
  await screen.findByRole("button", { name: "Colour" });
  for (const name of ["A", "B", "Submit"]) await press(name);
  await ended;
  expect(chat.getState().items.flatMap((item) => item.question?.answer ?? [])).toEqual(["A", "B"]);
  await expect.poll(() => screen.queryByRole("dialog")).toBeNull();
});

test("one button runs the calls that are ticked, and no other", async () => {
  const execute = vi.fn(() => "Sent");
  const names = [..."abcdefghijklmnopqrst"];
  const tools = { remind: remindTool(true, execute) };
  const { ended } = await start(scriptedAgent([remind(...names), { text: "Done" }], { tools }));
  await screen.findByRole("button", { name: "Approve 20" });
  await page.getByRole("checkbox", { name: "Customer c" }).click();
  await press("Approve 19, reject 1");
  await ended;
  expect(execute.mock.calls.map(([{ to }]) => to).sort()).toEqual(names.filter((name) => name !== "c"));
  await expect.poll(() => screen.queryByRole("dialog")).toBeNull();
});

test("Always allow passes the next call, and useGrants lists it", async () => {
  const execute = vi.fn(() => "Sent");
  const tools = { remind: remindTool({ remember: "a.test" }, execute) };
  const { options, ended } = await start(
    scriptedAgent([remind("a"), remind("b"), { text: "Done" }], { tools }),
  );
  await press("Always allow");
  await ended;
  expect(execute).toHaveBeenCalledTimes(2);
  const hook = showHook(useGrants, options);
  await expect
    .poll(() => hook.now().grants)
    .toMatchObject([{ agent: "assistant", tool: "remind", scope: "a.test" }]);
});

test("German knows the English that the engine writes", async () => {
  const tools = { remind: remindTool(true, () => "Sent") };
  const steps = [remind("a"), remind("b"), { text: "Done" }];
  const { chat, ended } = await start(scriptedAgent(steps, { tools, pauseAfter: { toolCalls: 1 } }), de);
  await screen.findByText("„Send a reminder“ erlauben?");
  await press("Genehmigen");
  await screen.findByText("Der Agent hat viele Werkzeuge aufgerufen. Weiter?");
  await chat.cancel();
  expect((await ended).status).toBe("cancelled");
});
