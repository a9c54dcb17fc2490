import { useAskUser } from "askback/react";
import { expect } from "storybook/test";
import { ready } from "../card-story";
import { hookPage, withCode } from "../docs/page";
import { AskFromAnyCode } from "../examples/AskFromAnyCode";
import askFromAnyCodeCode from "../examples/AskFromAnyCode?raw";
import { choose, walk } from "../live";

/** It needs no agent and no server. Its questions last as long as the component. */
const meta = { title: "Hooks/useAskUser", ...hookPage(useAskUser) };
export default meta;

export const InAModal = {
  ...withCode(askFromAnyCodeCode),
  render: () => <AskFromAnyCode />,
  play: walk(async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button"));
    await ready();
    await choose("Blue");
    await expect(await canvas.findByText("You chose Blue.")).toBeInTheDocument();
  }),
};
