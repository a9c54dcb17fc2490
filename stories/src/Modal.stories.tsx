import { Modal } from "askback/react";
import { useState } from "react";
import { useArgs } from "storybook/preview-api";
import { expect, screen } from "storybook/test";
import { ready } from "./card-story";
import { page } from "./docs/page";
import { Code, element, IMPORT_QUESTION, literal, moduleOf, sampleQuestions } from "./docs/snippet";
import { approval, choice, long, review } from "./questions";
import { setUp } from "./rich-questions";

/** Stands in for a chat. On a docs page it waits for a click, since an open modal would cover the page. */
function Queue({ chat, startsAtOnce, ...props }) {
  const [isAsking, setAsking] = useState(startsAtOnce || props.open !== undefined);
  const [closedIds, setClosedIds] = useState<string[]>([]);
  const pending = isAsking ? chat.pending.filter(({ id }) => !closedIds.includes(id)) : [];
  const close = (id: string) => setClosedIds((ids) => [...ids, id]);

  function ask() {
    setClosedIds([]);
    setAsking(true);
  }
  return (
    <>
      {pending.length === 0 && <button onClick={ask}>Ask</button>}
      <Modal {...props} chat={{ ...chat, pending, answer: close, decline: close }} />
    </>
  );
}

function snippet({ chat, open, ...props }) {
  const isControlled = open !== undefined;
  const [pending, close] = [new Code("pending"), new Code("close")];
  return moduleOf({
    uses: ["Modal"],
    imports: [IMPORT_QUESTION, 'import { useState } from "react";'],
    body: [
      "// In an app, `chat` is what `useAgent`, `useAskUser` or `useInbox` returns.",
      "const [pending, setPending] = useState(questions);",
      "const close = (id: string) => setPending((all) => all.filter((each) => each.id !== id));",
      `const chat = ${literal({ ...chat, pending, answer: close, decline: close })};`,
      ...(isControlled ? [`const [open, setOpen] = useState(${open});`] : []),
    ],
    jsx: element("Modal", {
      chat: new Code("chat"),
      ...(isControlled && { open: new Code("open"), onOpenChange: new Code("setOpen") }),
      ...props,
    }),
    data: sampleQuestions(chat?.pending),
  });
}

/** Press **Ask** to open one. Escape closes it, and leaves a button that opens it again. */
const meta = {
  title: "Modal",
  ...page(Modal, { controls: { chat: "object", open: "boolean", children: "text" }, snippet }),
  render: function Render(args, { viewMode }) {
    const [, updateArgs] = useArgs();
    const isControlled = args.open !== undefined;
    return (
      <Queue
        key={String(isControlled)}
        {...args}
        startsAtOnce={viewMode !== "docs"}
        onOpenChange={isControlled ? (open) => updateArgs({ open }) : undefined}
      />
    );
  },
  play: ready,
};
export default meta;

export const Question = { args: { chat: { pending: [choice] } } };

export const Queued = { args: { chat: { pending: [approval, review, choice] } } };

export const Batch = { args: { chat: { pending: setUp } } };

export const WhilePaused = {
  args: {
    chat: { pending: [{ ...choice, expiresAt: Date.now() + 3_600_000 }], activeRun: { paused: true } },
  },
};

export const Long = { args: { chat: { pending: [long] } } };

/** Only a newer server sends this, so there is no code to show. */
export const UnknownKind = {
  tags: ["!autodocs"],
  args: { chat: { pending: [{ ...choice, kind: "from a newer server" }] } },
};

export const Dismissed = {
  tags: ["!autodocs"],
  args: Question.args,
  play: async ({ userEvent }) => {
    await ready();
    await userEvent.keyboard("{Escape}");
    await expect(await screen.findByRole("button", { name: "A question is waiting" })).toBeInTheDocument();
  },
};
