import { AskbackError } from "../errors";
import { isRecord } from "../json";
import type { ChatLog } from "../log/chat-log";
import type { Ledger } from "../log/ledger";
import { findArchivedItem, recallQuestions } from "../log/recall";
import type { StoredSecret } from "../log/records";
import type { Transaction } from "../log/transaction";
import * as verbs from "../log/verbs";
import { mayAnswer } from "../protocol/access";
import type { User } from "../protocol/types";
import { secretFieldsOf } from "../question/secrets";
import type { AnswerResult, FormValues, Question } from "../question/types";
import { checkAnswer } from "../question/validate";
import { answersTo, findAgent, type Definition } from "../run/definition";
import type { Runtime } from "../run/runtime";
import { checkAgainstSchemas } from "./check-answer";
import type { Session } from "./session";

// The verbs that need more than the log: shared by a local chat and the server's routes.

export async function sendMessage(session: Session, user: User, message: verbs.Message): Promise<void> {
  if (typeof message.text !== "string" || !message.text.trim()) {
    throw new AskbackError("bad_request", "A message needs text that is not blank, so nothing was sent.");
  }
  const { runtime } = session;
  let archived: "message" | "other" | undefined;
  const lookInArchive = async (log: ChatLog) => {
    const item = log.ledger.hasArchive ? await findArchivedItem(log, message.id) : undefined;
    if (item) archived = item.isMessage ? "message" : "other";
  };
  await session.act((tx) => {
    const agent = agentOfChat(runtime, user, tx.ledger);
    checkAllowed(user, agent);
    verbs.send(tx, user, message, { agent: agent?.name, maxQueued: runtime.limits.queuedMessages, archived });
  }, lookInArchive);
}

/** An append in which the ledger has this question, however long ago it closed. */
export function actOnQuestion<T>(session: Session, id: string, decide: (tx: Transaction) => T): Promise<T> {
  return session.act(decide, (log) => recallQuestions(log, log.ledger, [id]));
}

/** The agent that this user's chats start with. */
export function firstAgentFor({ agents }: Runtime, user: User): Definition | undefined {
  if (!user.agents) return agents[0];
  return user.agents.map((name) => findAgent(agents, name)).find((agent) => agent !== undefined);
}

const mayUse = (user: User, agent: Definition | undefined) =>
  !user.agents || (agent !== undefined && user.agents.some((name) => answersTo(agent, name)));

function agentOfChat(runtime: Runtime, user: User, ledger: Ledger): Definition | undefined {
  // The agent that the chat had may be gone after a deploy.
  const current = findAgent(runtime.agents, ledger.agent);
  return !current || (!ledger.hasRun && !mayUse(user, current)) ? firstAgentFor(runtime, user) : current;
}

function checkAllowed(user: User, agent: Definition | undefined): void {
  if (mayUse(user, agent)) return;
  throw new AskbackError(
    "forbidden",
    "This user may not use that agent: it is not among the agents that authorize gave.",
  );
}

export function retryRun(session: Session, user: User): Promise<void> {
  return session.act((tx) => {
    const last = tx.ledger.runs.at(-1);
    if (last) checkAllowed(user, findAgent(session.runtime.agents, last.agent));
    verbs.retry(tx);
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
  const needsPreparing = decision.verb === "answer" && isRecord(decision.value);
  const prepared = needsPreparing
    ? { ...decision, ...(await prepareAnswer(session, user, id, decision.value)) }
    : decision;
  return actOnQuestion(session, id, (tx) => verbs.decide(tx, user, id, prepared));
}

/** The async part of answering: the app's schemas, and encryption. */
async function prepareAnswer(session: Session, user: User, id: string, value: unknown) {
  const question = await session.act((tx) => tx.ledger.questions.get(id)?.question);
  // A tool's schema is the app's code, so it runs only for someone who may answer.
  if (question?.status !== "pending" || !mayAnswer(user, question, session.log.key)) return {};
  const issues = await checkAgainstSchemas(session, question, value);
  return { issues, secrets: await secretsIn(session, question, value) };
}

async function secretsIn(session: Session, question: Question, value: unknown): Promise<StoredSecret[]> {
  const fields = secretFieldsOf(question);
  const checked = fields.length ? checkAnswer(question, value) : undefined;
  if (!checked?.ok) return [];
  const typed = Object.entries(checked.answer as FormValues).filter(([name]) => fields.includes(name));
  return Promise.all(
    typed.map(([name, secret]) => session.secrets.toStored(question.id, name, String(secret))),
  );
}

export async function switchAgent(session: Session, user: User, name: string): Promise<void> {
  // First, so that the next error does not list agents which are not this user's to know of.
  checkAllowed(user, findAgent(session.runtime.agents, name));
  const names = session.runtime.agents.map((agent) => agent.name);
  if (!names.includes(name)) {
    const message = `There is no agent named ${JSON.stringify(name)}. The agents are: ${names.join(", ") || "none"}.`;
    throw new AskbackError("unknown_agent", message);
  }
  await session.act((tx) => verbs.switchAgent(tx, name));
}
