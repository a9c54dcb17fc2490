import { useAgent } from "askback/react";
import { expect } from "storybook/test";
import { hookPage, withCode } from "../docs/page";
import { LocalChat } from "../examples/LocalChat";
import localChatCode from "../examples/LocalChat?raw";
import { walk } from "../live";

/** Give it `api` and `chatId`, or else `chat`. The component renders again as a reply streams. */
const meta = { title: "Hooks/useAgent", ...hookPage(useAgent) };
export default meta;

export const InThePage = {
  ...withCode(localChatCode),
  render: () => (
    <div className="frame">
      <LocalChat />
    </div>
  ),
  play: walk(async ({ canvas, userEvent }) => {
    await userEvent.type(canvas.getByRole("textbox"), "Hello{Enter}");
    await expect(await canvas.findByText(/this is all that I say\./)).toBeVisible();
  }),
};
