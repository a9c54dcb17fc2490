import { useChats } from "askback/react";
import { expect, waitFor } from "storybook/test";
import { hookPage, withCode } from "../docs/page";
import { ChatTitles } from "../examples/ChatTitles";
import chatTitlesCode from "../examples/ChatTitles?raw";
import { walk } from "../live";
import { PageServer } from "../page-server";

/** **Recipes** has a whole sidebar. */
const meta = { title: "Hooks/useChats", ...hookPage(useChats) };
export default meta;

export const Titles = {
  ...withCode(chatTitlesCode),
  render: () => <PageServer>{(server) => <ChatTitles server={server} />}</PageServer>,
  play: walk(async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: "Show more" }));
    await waitFor(() => expect(canvas.getAllByRole("listitem")).toHaveLength(3));
  }),
};
