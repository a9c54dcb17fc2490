import { report } from "../errors";
import type { Session } from "../host/session";
import { randomId } from "../id";
import { checkPositive } from "../limits";
import { closeQuestion, openQuestion, type Opening } from "../log/questions";
import type { Transaction } from "../log/transaction";
import type { AskOptions, ClosedQuestion, Question, QuestionSpec } from "../question/types";

/**
 * Asks on behalf of a promise in this process. The question has a lease of its own, so that it is cancelled if
 * the process dies; giving the lease up records that the answer arrived.
 */
export async function askLive(
  session: Session,
  spec: QuestionSpec,
  { signal, timeoutMs = null }: AskOptions,
  origin: Omit<Opening, "id" | "timeoutMs">,
  whileWaiting = (wait: Promise<void>) => wait,
): Promise<ClosedQuestion> {
  checkPositive("timeoutMs", timeoutMs);
  const id = randomId();
  const askedAt = Date.now();
  const find = () => session.log.ledger.questions.get(id)?.question;
  const result = (): ClosedQuestion => {
    const found = find();
    if (found && found.status !== "pending") return structuredClone(found);
    const never = { ...spec, id, agentPath: origin.agentPath, askedAt, expiresAt: null } as Question;
    return { ...never, ...found, status: "cancelled", closedAt: Date.now() } as ClosedQuestion;
  };
  if (signal?.aborted || !session.isOpen) return result();

  const persist = (decide: (tx: Transaction) => void) => session.persist(decide, () => session.isOpen);
  const cancel = () => void persist((tx) => closeQuestion(tx, id, { status: "cancelled" })).catch(report);
  const release = session.hold(id, { handOver: cancel, abandon() {} });
  signal?.addEventListener("abort", cancel);
  try {
    await session.act((tx) => {
      if (origin.runId && origin.runId !== tx.state.activeRun?.id) return;
      openQuestion(tx, spec, { ...origin, id, timeoutMs });
      tx.work.leases[id] = { holder: id, until: tx.now };
    });
    const isClosed = () => find()?.status !== "pending";
    if (!isClosed()) await whileWaiting(session.until(isClosed));
    return result();
  } finally {
    signal?.removeEventListener("abort", cancel);
    const letGo = (tx: Transaction) => {
      // This matters only where the opening failed in a way that may have stored it.
      closeQuestion(tx, id, { status: "cancelled" });
      delete tx.work.leases[id];
      return true;
    };
    // One attempt is awaited, since a script may exit next. A store that is down does not hold the answer up.
    if (await session.persist(letGo, () => false)) release();
    else void persist(letGo).catch(report).finally(release);
  }
}
