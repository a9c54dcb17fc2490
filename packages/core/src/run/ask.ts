import { closeQuestion, openQuestion, type Opening } from "../log/questions";
import { lastMessageOf } from "../log/runs";
import type { Transaction } from "../log/transaction";
import type { ClosedQuestion, QuestionSpec } from "../question/types";
import { callApp } from "./activity";
import { checkApprovable } from "./live-ask";
import { showsSame } from "./same-question";
import type { Scope } from "./scope";
import type { AskStepOptions } from "./steps";

/** See `Steps.ask`. */
export async function ask(scope: Scope, path: string, spec: QuestionSpec, options: AskStepOptions) {
  checkApprovable(scope.execution.session, spec);
  const id = standingQuestion(scope, path, spec) ?? (await openWithBatch(scope, { path, spec, options }));
  const question = await untilClosed(scope, id);
  if (!options.revealsSecrets || scope.ledger.secrets.size === 0) return question;
  return callApp(scope, "the secrets", () => scope.execution.session.secrets.withValues(question, spec));
}

interface Unopened {
  path: string;
  spec: QuestionSpec;
  options: AskStepOptions;
}

/** The questions of each agent whose append has yet to come. */
const unopened = new WeakMap<Scope, Set<Unopened>>();

/** Also opens the others of its batch that are ready, so that a large batch takes one append. */
async function openWithBatch(scope: Scope, own: Unopened): Promise<string> {
  const waiting = unopened.get(scope) ?? new Set();
  unopened.set(scope, waiting.add(own));
  const { batch } = own.options;

  function openAll(tx: Transaction): string {
    const standing = standingQuestion(scope, own.path, own.spec);
    if (standing) return standing;
    const id = open(tx, scope, own.path, own.spec, own.options);
    for (const { path, spec, options } of waiting) {
      const isSibling = path !== own.path && batch !== undefined && options.batch === batch;
      if (isSibling && !standingQuestion(scope, path, spec)) open(tx, scope, path, spec, options);
    }
    return id;
  }
  return scope.write(openAll).finally(() => waiting.delete(own));
}

export async function untilClosed(scope: Scope, id: string): Promise<ClosedQuestion> {
  const find = () => scope.ledger.questions.get(id)?.question;
  await scope.until(() => find()?.status !== "pending");
  return find() as ClosedQuestion;
}

/** The id of the question that the log has at this path, unless it must be asked anew. */
export function standingQuestion(scope: Scope, path: string, spec: QuestionSpec): string | undefined {
  const record = scope.ledger.questionAt(scope.run, path);
  if (!record) return undefined;
  const { id, status, agentPath } = record.question;
  // Both sides are redacted below, since a secret may have been learned after this was asked.
  const wasRefused = status !== "pending" && status !== "answered";
  // Another agent's tool of the same name is another tool.
  const isSameAsker = spec.kind !== "approval" || scope.isNamedBy(agentPath);
  return wasRefused ||
    (isSameAsker && showsSame(scope.redact.question(record.asked), scope.redact.question(spec)))
    ? id
    : undefined;
}

/** Opens a question at this path, in place of any that was asked there before. */
export function open(
  tx: Transaction,
  scope: Scope,
  path: string,
  spec: QuestionSpec,
  { timeoutMs, notAfter, batch, kind }: AskStepOptions,
  /** How it differs from a question that its run waits for. */
  overrides: Partial<Opening> = {},
): string {
  const { runId, unattended, userName } = scope.run;
  const earlier = scope.step(path)?.questions ?? [];
  for (const id of earlier) closeQuestion(tx, id, { status: "cancelled" });
  if (spec.kind === "review") dropReviewedMessage(tx, scope, spec.text);
  const id = openQuestion(tx, scope.redact.question(spec), {
    ...scope.speaker,
    runId,
    path,
    timeoutMs,
    notAfter,
    unattended,
    requesterName: userName,
    batch: batch === undefined ? undefined : scope.itemId(batch),
    ...overrides,
  });
  tx.step(path, { questions: [...earlier, id], kind });
  return id;
}

/** A review of what an agent has just said takes that message's place, or the person would read it twice. */
function dropReviewedMessage(tx: Transaction, scope: Scope, text: string): void {
  const message = lastMessageOf(tx, scope.run);
  if (message?.state === "done" && message.text === text) tx.emit({ type: "drop", id: message.id });
}
