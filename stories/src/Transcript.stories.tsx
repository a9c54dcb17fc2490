import { Transcript } from "askback/react";
import { expect } from "storybook/test";
import { ready } from "./card-story";
import { chatMeta, chatOf, inState, shows, verbs } from "./chat-story";
import { asked, finished, opening, waiting } from "./chats";
import { withCode } from "./docs/page";
import { OwnPanel } from "./examples/OwnPanel";
import ownPanelCode from "./examples/OwnPanel?raw";
import { choice } from "./questions";

/** It is the upper part of `AgentPanel`, and fills a flex column. */
const meta = { title: "Panel/Transcript", ...chatMeta(Transcript, { empty: "text" }) };
export default meta;

export const Conversation = { ...inState({ items: finished }), play: shows("How do I find late orders?") };

export const WithAQuestion = {
  args: { chat: { ...waiting(choice), items: [...opening, asked(choice)] } },
  argTypes: { empty: { control: false } },
  play: ready,
};

/** With `recent`, it calls `loadEarlier` as the reader nears the top. Here that fails. */
export const EarlierMessagesFail = {
  ...inState({ items: finished, hasEarlier: true }),
  parameters: { verbs: { loadEarlier: () => Promise.reject(new TypeError("Failed to fetch")) } },
  play: shows("Earlier messages could not be loaded."),
};

export const Empty = {
  args: { chat: { items: [] }, empty: "Ask about any order." },
  play: shows("Ask about any order."),
};

/** A header, `renderMessage` for a name above each reply, and a button in the `Composer`. */
export const InYourOwnPanel = {
  ...withCode(ownPanelCode),
  render: () => (
    <div className="frame">
      <OwnPanel chat={chatOf({ items: finished })} />
    </div>
  ),
  play: async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name: "Summarise" }));
    await expect(verbs.send).toHaveBeenCalledWith("Summarise this chat.");
  },
};
