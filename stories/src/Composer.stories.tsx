import { Composer } from "askback/react";
import { expect } from "storybook/test";
import { chatMeta, inState, presses, shows, verbs } from "./chat-story";
import { waiting, working } from "./chats";
import { choice } from "./questions";

/** It is the lower part of `AgentPanel`. **Transcript** shows the two in a panel of your own. */
const meta = {
  title: "Panel/Composer",
  ...chatMeta(Composer, { placeholder: "text", children: "text" }, { fit: true }),
};
export default meta;

export const Idle = {
  args: { chat: { status: "idle" }, placeholder: "Ask about any order" },
  play: async ({ canvas, userEvent }) => {
    await userEvent.type(canvas.getByPlaceholderText("Ask about any order"), "Where is A-1042?{Enter}");
    await expect(verbs.send).toHaveBeenCalledWith("Where is A-1042?", expect.anything());
  },
};

export const Working = { ...inState(working), play: presses("Stop", "cancel") };

export const AQuestionWaits = inState(waiting(choice));

export const Reconnecting = {
  ...inState({ ...working, connection: "reconnecting" }),
  play: shows("Connection lost. Reconnecting…"),
};
