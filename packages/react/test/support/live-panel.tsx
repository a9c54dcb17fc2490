import { screen } from "@testing-library/react";
import { tool } from "askback";
import { AgentPanel, useAgent } from "askback/react";
import { page, userEvent } from "vitest/browser";
import * as z from "zod";

export function Panel({ wire, chatId = "a", headers, panelRef, ...props }) {
  const chat = useAgent({ api: "/api", chatId, fetch: wire.fetch, headers });
  return <AgentPanel chat={chat} ref={panelRef} {...props} />;
}

export const field = () => screen.getByRole("textbox", { name: "Message" });
export const press = (name) => page.getByRole("button", { name, exact: true }).click();
export const said = (role) =>
  [...document.querySelectorAll(`[data-role=${role}]`)].map((row) => row.textContent);
export const status = () => document.querySelector("[data-askback=panel-status]")?.textContent;
export async function say(text) {
  await userEvent.fill(field(), text);
  await userEvent.keyboard("{Enter}");
}

/** A tool that works until `finish` is called. */
export function slowTool() {
  const { promise, resolve } = Promise.withResolvers();
  const execute = (_, { progress }) => (progress("Half way"), promise);
  return { finish: resolve, tools: { build: tool({ description: "", input: z.object({}), execute }) } };
}
export const build = { toolCalls: [{ name: "build" }] };
