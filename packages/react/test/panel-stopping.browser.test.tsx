import { AgentPanel } from "askback/react";
import { expect, test } from "vitest";
import { call, chatOf, parts, working } from "./support/fixed-chat";
import { show } from "./support/panel";

const running = call("export", { status: "running" });
const checkpoint = (status) => ({
  type: "question",
  id: "q",
  question: {
    id: "q",
    kind: "checkpoint",
    text: "Continue?",
    reason: "time",
    toolCalls: 1,
    activeMs: 60_000,
    agentPath: [],
    expiresAt: null,
    status,
  },
});

test.each([
  ["after Stop", [running, checkpoint("declined")], "Stopping after this step…"],
  ["after a timeout", [running, checkpoint("timed_out")], "Stopping after this step…"],
  ["after Continue", [running, checkpoint("answered")], "Working…"],
  ["in the run after one that was stopped", [call("earlier"), checkpoint("declined"), running], "Working…"],
])("the status line tells what becomes of a running tool %s", (_, items, words) => {
  show(<AgentPanel chat={chatOf(items, working)} />);
  expect(parts("panel-status")[0].firstChild.textContent).toBe(words);
});
