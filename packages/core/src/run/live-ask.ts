import { randomId } from "../id";
import { checkPositive } from "../limits";
import { closeQuestion, openQuestion, type Opening } from "../log/questions";
import type { Transaction } from "../log/transaction";
import { whyNobodyCanApprove } from "../question/approvers";
import type { AskOptions, ClosedQuestion, QuestionSpec } from "../question/types";
import type { RunSession } from "./session";

/**
 * Asks on behalf of a promise in this process. The question has a lease of its own, so that it is cancelled if
 * the process dies; giving the lease up records that the answer arrived.
 */
export async function askLive(
  session: RunSession,
  spec: QuestionSpec,
  { signal, timeoutMs = null }: AskOptions,
  origin: Omit<Opening, "id" | "timeoutMs">,
  whileWaiting = (wait: Promise<void>) => wait,
): Promise<ClosedQuestion> {
  checkPositive("timeoutMs", timeoutMs);
  checkApprovable(session, spec);
  const { now } = session.runtime;
  const id = randomId();
  const unstored = { ...spec, id, agentPath: origin.agentPath, askedAt: now(), expiresAt: null };
  const find = () => session.log.ledger.questions.get(id)?.question;
  const isClosed = () => find()?.status !== "pending";
  const result = async (): Promise<ClosedQuestion> => {
    const stored = find();
    if (stored && stored.status !== "pending") return session.secrets.withValues(stored, spec);
    return { ...unstored, ...stored, status: "cancelled", closedAt: now() } as ClosedQuestion;
  };
  if (signal?.aborted || !session.isOpen) return result();

  const inBackground = (decide: (tx: Transaction) => unknown) =>
    session.persist(decide, () => session.isOpen).catch((error: unknown) => session.report(error, "store"));
  const cancel = () => void inBackground((tx) => closeQuestion(tx, id, { status: "cancelled" }));
  const endJob = session.startJob(id, { handOver: cancel, abandon() {} });
  signal?.addEventListener("abort", cancel);
  try {
    await session.act((tx) => {
      if (origin.runId && origin.runId !== tx.state.activeRun?.id) return;
      openQuestion(tx, session.secrets.redactor.question(spec), { ...origin, id, timeoutMs });
      tx.work.leases[id] = { holder: id, until: tx.now };
    });
    if (!isClosed()) await whileWaiting(session.until(isClosed));
    return await result();
  } finally {
    signal?.removeEventListener("abort", cancel);
    const releaseLease = (tx: Transaction) => {
      // This matters only where the opening failed in a way that may have stored it.
      closeQuestion(tx, id, { status: "cancelled" });
      delete tx.work.leases[id];
      return true;
    };
    // One attempt is awaited, since a script may exit next. A store that is down does not delay the answer.
    const isReleased = await session.persist(releaseLease, () => false);
    if (isReleased) endJob();
    else void inBackground(releaseLease).finally(endJob);
  }
}

/** A question that nobody could say yes to would wait for ever. */
export function checkApprovable(session: RunSession, spec: QuestionSpec): void {
  const reason = whyNobodyCanApprove(spec, session.log.key.userId);
  if (reason) throw new TypeError(`Nothing was asked. ${reason}`);
}
