import { createChat, memoryStore } from "askback";
import { AgentPanel, Modal, QuestionInbox, useAgent, useInbox } from "askback/react";
import { useEffect, useState } from "react";
import { expect, screen, userEvent, waitFor, within } from "storybook/test";
// The server's own entry point also loads its adapter for Node, which a browser cannot.
import { createAgentServer } from "#core/server/server";
import { catalog } from "../../playground/scenarios";
import { choose, chooseInBatch, says, Scripted, scriptedAgent, walk } from "./live";

const style = { height: "38rem", border: "1px solid var(--askback-border)", borderRadius: 12 };

/** The id makes a second call, as under StrictMode, do nothing. */
function useOpening({ send }, scenario) {
  useEffect(() => void send(catalog[scenario].prompt, { id: "opening" }), [send, scenario]);
}

function Live({ scenario, modal }) {
  const [local] = useState(() => createChat({ agent: scriptedAgent(scenario) }));
  useEffect(() => () => void local.close(), [local]);
  const chat = useAgent({ chat: local });
  const [open, setOpen] = useState(false);
  useOpening(chat, scenario);
  return (
    <Scripted>
      <AgentPanel chat={chat} style={style} onOpenQuestion={modal ? () => setOpen(true) : undefined} />
      {modal && <Modal chat={chat} open={open} onOpenChange={setOpen} />}
    </Scripted>
  );
}

/** Real agents and workflows, run in the page by a scripted model. */
const meta = {
  title: "Panel/Live (scripted)",
  tags: ["!autodocs"],
  parameters: { controls: { disable: true } },
  render: (args) => <Live key={args.scenario} {...args} />,
};
export default meta;

async function setUpProject() {
  await choose("Vite");
  await choose("SQLite");
  await says("Your project uses Vite with SQLite");
}

export const WebProject = { args: { scenario: "web-project" }, play: walk(setUpProject) };

export const InAModal = { args: { scenario: "web-project", modal: true }, play: walk(setUpProject) };

export const Checkpoint = {
  args: { scenario: "runaway-import" },
  play: walk(async () => {
    await choose("Stop");
    await says("Stopped");
  }),
};

export const SignUpForm = {
  args: { scenario: "sign-up" },
  play: walk(async () => {
    await userEvent.type(await screen.findByLabelText(/^Name/), "Ada");
    await userEvent.type(screen.getByLabelText(/^Email/), "ada@example.com");
    await choose("Submit");
    await says("Thank you, Ada");
  }),
};

export const BuildMeABlogApp = {
  args: { scenario: "blog-app" },
  play: walk(async () => {
    for (const answer of ["SQLite", "Astro", "GitHub"]) await chooseInBatch(answer);
    await choose("Submit");
    await choose("Request changes", "Add an RSS feed");
    await choose("Approve");
    await says("5 of 5 tasks done");
    await says("Your blog would run on Astro and SQLite");
  }),
};

export const ResearchClarifySummarise = {
  args: { scenario: "research" },
  play: walk(async () => {
    await choose("Noise");
    await says("Summary, on noise");
  }),
};

export const PlanReviewExecute = {
  args: { scenario: "plan-review" },
  play: walk(async () => {
    await choose("Request changes", "Do it at night");
    await choose("Approve");
    await says("You approved all 4 steps");
  }),
};

export const RouterThatAsks = {
  args: { scenario: "help-desk" },
  play: walk(async () => {
    await choose("Billing");
    await says("Billing here");
  }),
};

export const EvaluatorThatAsks = {
  args: { scenario: "slogan" },
  play: walk(async () => {
    await choose("Make it shorter");
    await choose("Use it");
    await says("Baked at dawn.");
    await waitFor(() =>
      expect(document.querySelector("[data-askback=panel]")).toHaveAttribute("data-status", "idle"),
    );
  }),
};

function userOf({ headers }: Request) {
  const name = headers.get("manager");
  return name ? { id: name, name, groups: ["managers"] } : { id: "customer", name: "Customer" };
}

function ManagersInbox({ name, wire }) {
  const inbox = useInbox({ ...wire, headers: { manager: name }, pollMs: 500 });
  return (
    <section aria-label={name}>
      <small>As the {name.toLowerCase()} sees it:</small>
      <QuestionInbox inbox={inbox} />
    </section>
  );
}

function Refund() {
  const [server] = useState(() =>
    createAgentServer({
      basePath: "/api",
      agents: [scriptedAgent("refund")],
      store: memoryStore(),
      authorize: userOf,
    }),
  );
  useEffect(() => () => void server.close(), [server]);
  const wire = { api: "/api", fetch: (url, init) => server.fetch(new Request(url, init)) };
  const chat = useAgent({ ...wire, chatId: "order" });
  useOpening(chat, "refund");
  return (
    <>
      <Scripted>
        <AgentPanel chat={chat} style={{ height: "28rem" }} />
      </Scripted>
      {/* They stay outside the provider, which holds one person's drafts. */}
      <div className="column">
        <ManagersInbox name="Support manager" wire={wire} />
        <ManagersInbox name="Finance manager" wire={wire} />
      </div>
    </>
  );
}

async function approveAs(name: string) {
  const inbox = screen.getByRole("region", { name });
  const approve = await within(inbox).findByRole("button", { name: "Approve" });
  await waitFor(() => expect(inbox.querySelector("fieldset[aria-disabled]")).toBeNull());
  approve.focus();
  await userEvent.keyboard(" ");
}

/** The customer's chat above, and below it the inboxes of the two managers who must approve. */
export const RefundInAnInbox = {
  render: () => <Refund />,
  play: walk(async () => {
    await choose("Espresso machine");
    await says("Waiting for managers");
    await approveAs("Support manager");
    await screen.findAllByText(/You approved/);
    await approveAs("Finance manager");
    await says("I have refunded $349");
  }),
};
