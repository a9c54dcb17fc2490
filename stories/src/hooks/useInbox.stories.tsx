import { useInbox } from "askback/react";
import { expect } from "storybook/test";
import { ready } from "../card-story";
import { hookPage, withCode } from "../docs/page";
import { Inbox } from "../examples/Inbox";
import inboxCode from "../examples/Inbox?raw";
import { choose, walk } from "../live";
import { PageServer } from "../page-server";

/** Its result fits `QuestionInbox`, and `Modal` too. */
const meta = { title: "Hooks/useInbox", ...hookPage(useInbox) };
export default meta;

export const WithAServer = {
  ...withCode(inboxCode),
  render: () => (
    <div className="column">
      <PageServer>{(server) => <Inbox server={server} />}</PageServer>
    </div>
  ),
  play: walk(async ({ canvas }) => {
    await ready();
    await choose("SQLite");
    await expect(await canvas.findByRole("button", { name: "Clear receipts" })).toBeVisible();
  }),
};
