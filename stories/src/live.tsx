import { AskbackProvider } from "askback/react";
import { scriptedModel } from "askback/testing";
import type { ReactNode } from "react";
import { expect, screen, userEvent, waitFor } from "storybook/test";
import { scenarios } from "../../playground/scenarios";
import "./card-story";

const underTest = import.meta.env.MODE === "test";

/** One of the playground's agents, with a model that plays its script. */
export const scriptedAgent = (name: keyof typeof scenarios) =>
  scenarios[name]((script) => scriptedModel(script, { delayMs: underTest ? 0 : 35 }));

export function Scripted({ children }: { children: ReactNode }) {
  return (
    <AskbackProvider inputGuardMs={underTest ? 0 : undefined}>
      <div className="column">
        <small>The model here is scripted. It reacts to your answers, and no real model is called.</small>
        {children}
      </div>
    </AskbackProvider>
  );
}

/** Under test a live story is played to its end. In Storybook it is left for the reader to answer. */
export const walk = (steps: (context) => Promise<unknown>) => (underTest ? steps : undefined);

const findButton = (label: string) =>
  waitFor(() => {
    const buttons = [...document.querySelectorAll("[data-askback=question][data-status=pending] button")];
    const found = buttons.find((each) => each.textContent.startsWith(label));
    if (!found) throw new Error(`No pending card offers "${label}".`);
    return found;
  });

/** Picks a choice on a step of a batch, which stays open. */
export const chooseInBatch = async (label: string) => userEvent.click(await findButton(label));

/** Presses a button on the first pending card that has it, after typing `feedback` if there is any. */
export async function choose(label: string, feedback?: string) {
  const button = await findButton(label);
  const card = button.closest<HTMLElement>("[data-askback=question]");
  if (feedback) {
    await userEvent.click(card.querySelector("textarea"));
    await userEvent.paste(feedback);
  }
  await userEvent.click(button);
  await waitFor(() => expect(card.isConnected && card.dataset.status === "pending").toBe(false));
}

export function says(text: string) {
  const transcript = screen.getByRole("group", { name: "Conversation", hidden: true });
  return waitFor(() => expect(transcript).toHaveTextContent(text));
}
