import { useQuestion } from "askback/react";
import { expect } from "storybook/test";
import { Held } from "../card-story";
import { hookPage, withCode } from "../docs/page";
import { OwnCard } from "../examples/OwnCard";
import ownCardCode from "../examples/OwnCard?raw";
import { choice } from "../questions";

/** It takes a card's props, and gives drafts, validation and the deadline. The input guard and focus are yours to add. */
const meta = { title: "Hooks/useQuestion", ...hookPage(useQuestion) };
export default meta;

export const InYourOwnCard = {
  ...withCode(ownCardCode),
  render: () => <Held card={OwnCard} question={choice} />,
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Answer" }));
    await expect(canvas.getByRole("alert")).toHaveTextContent("An answer is required.");
  },
};
