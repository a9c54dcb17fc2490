import { useAgent } from "askback/react";
import { expect } from "storybook/test";
import { hookPage, withCode } from "../docs/page";
import { LocalChat } from "../examples/LocalChat";
import localChatCode from "../examples/LocalChat?raw";
import { LongChat } from "../examples/LongChat";
import longChatCode from "../examples/LongChat?raw";
import { walk } from "../live";
import { PageServer, startLongChat } from "../page-server";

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

/** With `recent`, the chat opens with its newest items. Scroll up, and the panel calls `loadEarlier`. */
export const RecentItems = {
  ...withCode(longChatCode),
  render: () => <PageServer start={startLongChat}>{(server) => <LongChat server={server} />}</PageServer>,
  play: walk(async ({ canvas }) => {
    await canvas.findByText("Message 20", {}, { timeout: 30_000 });
    canvas.getByRole("group", { name: "Conversation" }).scrollTop = 0;
    await expect(await canvas.findByText("Message 1")).toBeInTheDocument();
  }),
};
