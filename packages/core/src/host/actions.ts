import { AskbackError } from "../errors";
import * as verbs from "../log/verbs";
import { mayAnswer } from "../protocol/access";
import type { User } from "../protocol/types";
import type { AnswerResult } from "../question/types";
import { findAgent } from "../run/definition";
import { checkEdit } from "./check-edit";
import type { Session } from "./session";

// The verbs that need more than the log: shared by a local chat and the server's routes.

export async function sendMessage(session: Session, user: User, message: verbs.Message): Promise<void> {
  if (typeof message.text !== "string" || !message.text.trim()) {
    throw new AskbackError("bad_request", "A message needs text that is not blank, so nothing was sent.");
  }
  const { agents, limits } = session.runtime;
  await session.act((tx) => {
    // The agent that the chat had may be gone after a deploy.
    const agent = (findAgent(agents, tx.ledger.agent) ?? agents[0])?.name;
    verbs.send(tx, user, message, { agent, maxQueued: limits.queuedMessages });
  });
}

export async function decideQuestion(
  session: Session,
  user: User,
  id: string,
  decision: verbs.Decision,
): Promise<AnswerResult> {
  if (decision.verb === "decline" && typeof (decision.feedback ?? "") !== "string") {
    throw new AskbackError("bad_request", "Feedback must be a string, so the question is still open.");
  }
  if (decision.verb === "answer" && typeof decision.value === "object" && decision.value) {
    const question = await session.act((tx) => tx.ledger.questions.get(id)?.question);
    // A tool's schema is the app's code, so it runs only for someone who may answer.
    const isOpenToUser = question?.status === "pending" && mayAnswer(user, question, session.log.key);
    const issues = isOpenToUser ? await checkEdit(session.runtime.agents, question, decision.value) : [];
    return session.act((tx) => verbs.decide(tx, user, id, { ...decision, issues }));
  }
  return session.act((tx) => verbs.decide(tx, user, id, decision));
}

export async function switchAgent(session: Session, name: string): Promise<void> {
  const names = session.runtime.agents.map((agent) => agent.name);
  if (!names.includes(name)) {
    const message = `There is no agent named ${JSON.stringify(name)}. The agents are: ${names.join(", ") || "none"}.`;
    throw new AskbackError("unknown_agent", message);
  }
  await session.act((tx) => verbs.switchAgent(tx, name));
}
