import { expect } from "storybook/test";
import { ready } from "./card-story";
import { withCode } from "./docs/page";
import { ChatSidebar as Sidebar } from "./examples/ChatSidebar";
import sidebarCode from "./examples/ChatSidebar?raw";
import { SalesAssistant } from "./examples/SalesAssistant";
import salesAssistantCode from "./examples/SalesAssistant?raw";
import { walk } from "./live";
import { PageServer } from "./page-server";

/** Whole screens, each one file to copy. Their models are scripted. */
const meta = { title: "Recipes" };
export default meta;

/** A panel in an app's own design system. `renderTool` draws one tool as a chart, and another as a table. */
export const OwnDesignSystem = {
  ...withCode(salesAssistantCode),
  render: () => <SalesAssistant />,
  play: async ({ canvas }) => {
    await expect(await canvas.findByText("doubled")).toBeVisible();
    await expect(canvas.getByRole("cell", { name: "Harbour Books" })).toBeVisible();
    await expect(canvas.getByRole("figure")).toHaveTextContent("91Week 6");
  },
};

/** `useChats` lists the chats, and `useAgent` follows the open one. Edit a chat's title to rename it. */
export const ChatSidebar = {
  ...withCode(sidebarCode),
  render: () => <PageServer>{(server) => <Sidebar server={server} />}</PageServer>,
  play: walk(async ({ canvas, userEvent }) => {
    await userEvent.click(await canvas.findByRole("button", { name: /Set up a blog.*Waits for you/ }));
    await ready();
    await userEvent.type(canvas.getByLabelText("Title of this chat"), "!{Enter}");
    await expect(await canvas.findByRole("button", { name: /Set up a blog!/ })).toBeVisible();
  }),
};
