import { expect, fn } from "storybook/test";
import "./card-story";
import { nameOf, page } from "./docs/page";
import { hookSnippet } from "./docs/snippet";

const VERBS = [
  "send",
  "settled",
  "answer",
  "decline",
  "extend",
  "withdraw",
  "pause",
  "resume",
  "cancel",
  "retry",
  "revokeGrant",
  "loadEarlier",
];

/** Each call shows under Actions. */
export const verbs = Object.fromEntries(VERBS.map((verb) => [verb, fn().mockName(`chat.${verb}`)]));

/** Stands in for the result of `useAgent`. */
export const chatOf = (state: object) => ({
  id: "chat",
  seq: 1,
  agent: "assistant",
  status: "idle",
  items: [],
  pending: [],
  ...verbs,
  ...state,
});

/** The page of a component that takes `chat`. The arg holds only the state, which a control can edit. */
export const chatMeta = (Part, controls: Record<string, string>, { fit = false } = {}) => ({
  ...page(Part, {
    controls: { chat: "object", ...controls },
    snippet: (args) => hookSnippet(nameOf(Part), "chat", args),
  }),
  beforeEach: () => Object.values(verbs).forEach((verb) => verb.mockClear()),
  render: (args, { id, parameters }) => (
    <div className="frame" data-fit={fit ? "" : undefined}>
      <Part {...args} chat={chatOf({ id, ...args.chat, ...parameters.verbs })} />
    </div>
  ),
});

/** A story of a chat in this state. A prop that the state leaves unused loses its control. */
export const inState = (chat: {
  items?: unknown[];
  pending?: unknown[];
  status?: string;
  hasEarlier?: boolean;
}) => ({
  args: { chat },
  argTypes: {
    ...((chat.items?.length || chat.status === "loading") && { empty: { control: false } }),
    ...(chat.pending?.length && { placeholder: { control: false } }),
  },
});

export const shows =
  (text: string | RegExp) =>
  async ({ canvas }) =>
    expect(await canvas.findByText(text)).toBeInTheDocument();

export const presses =
  (name: string, verb: string) =>
  async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole("button", { name }));
    await expect(verbs[verb]).toHaveBeenCalledOnce();
  };
