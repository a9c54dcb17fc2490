import { randomId } from "../id";
import type { Positioned } from "../protocol/events";
import { emptyState, reduce } from "../protocol/reducer";
import type { ChatState } from "../protocol/types";
import type { Head } from "../stores/types";
import { nextTurn } from "../timers";
import { FIRST_START, lookUp, NewEntries, type Start } from "./archive";
import { Ledger } from "./ledger";
import { fromStore, readAt, readPage, type StoredChat } from "./pages";
import { runIdIn } from "./paths";
import { isPublic, type LogEvent } from "./records";

export interface Loaded {
  head: Head;
  state: ChatState;
  ledger: Ledger;
}

/**
 * Reads the active part of a chat's log, and moves what is finished in it to the archive. That is also how a chat of
 * format 1, which has no archive, converts: each page is stored as it is done, so a crash loses only that page.
 */
export async function load(chat: StoredChat, firstAgent: string): Promise<Loaded> {
  let lastTried: Start | undefined;
  for (;;) {
    const found = await findStart(chat);
    // A winner who archived nothing is adding to the chat, and may go on winning for as long as its reply streams.
    // The active part can be read whole, as the winner has done, and the cut is left for later.
    const mayCut = found.start.after !== lastTried?.after;
    const loaded = await tryToLoad(chat, firstAgent, { ...found, mayCut });
    if (loaded) return loaded;
    lastTried = found.start;
  }
}

/** Moves what is finished to the archive, and gives the new start. `undefined` when another writer came first. */
export async function tryToArchive(chat: StoredChat, firstAgent: string): Promise<Start | undefined> {
  const loaded = await tryToLoad(chat, firstAgent, { ...(await findStart(chat)), mayCut: true });
  return loaded?.ledger.start;
}

async function findStart(chat: StoredChat) {
  const { entry: start = FIRST_START, rev } = await lookUp(chat, "start", "");
  return { start, rev };
}

/** `undefined` when another writer came first, who may have archived the same events. */
async function tryToLoad(
  chat: StoredChat,
  firstAgent: string,
  { start, rev, mayCut }: { start: Start; rev: number; mayCut: boolean },
): Promise<Loaded | undefined> {
  const carried = await readAt(chat, inOrder([...start.open, ...start.lasting]));
  const ledger = Ledger.from(start, carried);
  let state = reduce(emptyState(chat.key.chatId, start.agent || firstAgent), carried.filter(isPublic));
  /** How many events the active part has. */
  let count = 0;

  for (let { after } = start; ;) {
    const page = await readPage(chat, after);
    const entries = new NewEntries();
    for (const event of page.events) {
      if (mayCut && ledger.isTimeToCutBefore(event)) {
        cutBefore(event, ledger, count, entries);
        count = 0;
      }
      ledger.apply(event);
      count++;
    }
    state = reduce(state, page.events.filter(isPublic));

    let { head } = page;
    if (entries.size) {
      state = withoutArchivedItems(state, ledger);
      // It counts from the revision at which the start was read, so it loses to any write since then.
      head = { ...head, rev: ++rev };
      const write = { head, entries, events: [], questions: [] };
      const isStored = await fromStore(() => chat.store.write(chat.key, write)).catch((error: unknown) => {
        // What is left fits in a page, so it can be read without the cut, as it must be on a full disk.
        if (page.isLast) return false;
        throw error;
      });
      if (!isStored) return undefined;
    }
    if (page.isLast) return { head, state, ledger };
    after = page.until;
    await nextTurn();
  }
}

export function withoutArchivedItems(state: ChatState, { positions }: Ledger): ChatState {
  return { ...state, items: state.items.filter(({ id }) => positions.items.has(id)) };
}

const inOrder = (positions: number[]) => positions.sort((a, b) => a - b);

/** Ends the active part before this event, and takes it out of the ledger. */
function cutBefore(event: Positioned<LogEvent>, ledger: Ledger, count: number, entries: NewEntries): void {
  const { after, previous } = ledger.start;
  const open = neededToRead(ledger);
  const { positions, agent, title, firstQuestion } = ledger;
  const openQuestions = openQuestionsOf(ledger);
  const lastEnding = positions.lastEnding === undefined ? [] : [positions.lastEnding];
  const start: Start = {
    after: event.seq - 1,
    previous: after,
    open: openPositionsOf(ledger, openQuestions),
    lasting: [...positions.secrets, ...ledger.memories.positions(), ...lastEnding],
    agent,
    title,
    firstQuestion,
  };
  entries.add("part", after, { id: randomId(), after, previous, open, until: start.after, count });
  entries.add("start", "", start);
  indexItems(ledger, entries);
  for (const [id, events] of positions.questions) {
    if (!openQuestions.has(id)) entries.add("question", id, events);
  }
  ledger.moveStart(start);
}

/**
 * Of the events that were carried into this part, those that a reader of it needs. Each part of a long queue would
 * otherwise read all the messages that still waited.
 */
function neededToRead({ start, runs, positions }: Ledger): number[] {
  const ofRuns = runs.map(({ runId }) => positions.requests.get(runId));
  const needed = new Set([...ofRuns, ...[...positions.questions.values()].flat()]);
  return start.open.filter((seq) => needed.has(seq));
}

function indexItems({ start, runs, positions }: Ledger, entries: NewEntries): void {
  const part = start.after;
  const runIds = new Set(runs.map(({ runId }) => runId));
  for (const runId of runIds) entries.add("run", runId, { part });
  for (const [id, seq] of positions.messages) {
    if (seq > part) entries.add("item", id, { part, isMessage: true });
  }
  for (const [id, seq] of positions.items) {
    const isCovered = positions.messages.has(id) || runIds.has(runIdIn(id) ?? "");
    if (seq > part && !isCovered) entries.add("item", id, { part });
  }
}

/** The questions that are pending, and the closed ones that a run which has yet to start will take as its own. */
function openQuestionsOf({ questions, queue }: Ledger): Set<string> {
  const pending = [...questions.values()].filter(({ question }) => question.status === "pending");
  const requests = [...queue, ...pending.map(({ origin }) => origin.followUp)];
  const adopted = requests.flatMap((request) => Object.values(request?.background?.questions ?? {}));
  return new Set([...pending.map(({ question }) => question.id), ...adopted]);
}

function openPositionsOf({ queue, positions }: Ledger, questionIds: Set<string>): number[] {
  const ofQuestions = [...questionIds].flatMap((id) => positions.questions.get(id) ?? []);
  const ofRequests = queue.flatMap(({ runId }) => positions.requests.get(runId) ?? []);
  const ofMessages = queue.flatMap(({ messageId }) => positions.items.get(messageId) ?? []);
  return inOrder([...ofQuestions, ...ofRequests, ...ofMessages]);
}
