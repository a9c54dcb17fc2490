import { useAttention } from "askback/react";
import { expect } from "storybook/test";
import { ready } from "../card-story";
import { hookPage, withCode } from "../docs/page";
import { AskAndLookAway } from "../examples/AskAndLookAway";
import askAndLookAwayCode from "../examples/AskAndLookAway?raw";
import { walk } from "../live";

/** It changes the title of the page that it runs in, which here is a frame. To see that, [open the example alone](./iframe.html?id=hooks-useattention--in-the-title), press **Ask**, and go to another tab. */
const meta = { title: "Hooks/useAttention", ...hookPage(useAttention) };
export default meta;

export const InTheTitle = {
  ...withCode(askAndLookAwayCode),
  render: () => (
    <div className="column">
      <AskAndLookAway />
    </div>
  ),
  play: walk(async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Ask" }));
    await ready();
    await expect(canvas.getByText("Are you still there?")).toBeInTheDocument();
  }),
};
