import { lookUp } from "./archive";
import type { Ledger } from "./ledger";
import { untoldNewsOf } from "./outbox";
import type { StoredChat } from "./pages";
import { ArchiveReader, readQuestion } from "./parts";
import { runIdIn } from "./paths";
import { RUN_LEASE, type Work } from "./records";

// An append is decided in one go, so what it needs from the archive is fetched before it.

/** The questions that a channel has yet to hear of, or that a promise waits for. They may be long closed. */
export function questionsNamedIn({ leases, outbox }: Work): Set<string> {
  const leased = Object.keys(leases).filter((name) => name !== RUN_LEASE);
  // A delivery of an erased chat carries its question.
  const delivered = outbox.flatMap(({ question }) => ("kind" in question ? [] : question.id));
  return new Set([...leased, ...delivered]);
}

/** Puts those of these questions that are in the archive back into the ledger, until it is next cut. */
export async function recallQuestions(
  chat: StoredChat,
  ledger: Ledger,
  ids: Iterable<string>,
): Promise<void> {
  if (!ledger.hasArchive) return;
  for (const id of ids) {
    if (ledger.questions.has(id)) continue;
    const record = await readQuestion(chat, id);
    // Another process may have archived more than this one has read.
    if (record && record.openedSeq <= ledger.start.after) ledger.questions.set(id, record);
  }
}

/** The same for the questions that opened or closed in a process which could not tell the channels. */
export async function recallUntold(chat: StoredChat & { ledger: Ledger }, untoldFrom: number, now: number) {
  const { ledger } = chat;
  if (untoldFrom > ledger.start.after) return;
  for await (const old of new ArchiveReader(chat, ledger).newestFirst()) {
    for (const [id, record] of old.ledger.questions) {
      const isNews = record.closedSeq !== undefined && untoldNewsOf(record, untoldFrom, now).length > 0;
      if (isNews && !ledger.questions.has(id)) ledger.questions.set(id, record);
    }
    if (old.part.after < untoldFrom) return;
  }
}

/** The part of the archive in which an item with this id was added, or would have been by its run. */
export async function findArchivedItem(chat: StoredChat, id: string) {
  const { entry: item } = await lookUp(chat, "item", id);
  const runId = runIdIn(id);
  if (item || runId === undefined) return item;
  const { entry: run } = await lookUp(chat, "run", runId);
  return run && { ...run, isMessage: undefined };
}
