// What a chat that was opened with `recent` needs beyond its first load. It is downloaded on demand, and imports
// only types: code that it shared with the first download would become a file of its own, and make that larger.
import type { Positioned, PublicEvent } from "../protocol/events";
import type { reduce } from "../protocol/reducer";
import type { ChatState, InboxEntry, Item } from "../protocol/types";
import type { Question } from "../question/types";
import type { Http, HttpError } from "./http";
import type { View } from "./view";

/** A page is fetched again when the chat was reloaded meanwhile, or lost the item that the page ends at. */
const PAGE_ATTEMPTS = 4;
/** How far the server's times may be off, once they are moved into this clock. */
const CLOCK_SLACK_MS = 1000;

/** The parts of one remote chat. */
interface Source {
  http: Http;
  view: View;
  recent: number;
  reduce: typeof reduce;
  fetchState(query: string): Promise<ChatState>;
  /** Replaces the view's state with the server's. */
  load(): Promise<void>;
  /** Tries to bring the view to this position. */
  catchUp(seq: number): Promise<void>;
}

const idsOf = (list: { id: string }[]) => new Set(list.map(({ id }) => id));
const questionsIn = (items: Item[]) =>
  items.flatMap((item) => (item.type === "question" ? item.question : []));

/** A 404 from anything but askback says nothing about the chat. */
function unlessNotFound(error: Partial<HttpError>): undefined {
  if (error.code !== "not_found") throw error as Error;
}

/** Sets the items, and keeps of `questions` those that are not among them. */
function withItems(state: ChatState, items: Item[], hasEarlier: boolean, questions: Question[]): ChatState {
  const loaded = idsOf(items);
  const earlierQuestions = questions.filter(({ id }) => !loaded.has(id));
  const next: ChatState = { ...state, items, hasEarlier, earlierQuestions };
  if (earlierQuestions.length === 0) delete next.earlierQuestions;
  return next;
}

const pagesUnderWay = new WeakMap<Source, Promise<void>>();

export function loadEarlier(source: Source): Promise<void> {
  const page = pagesUnderWay.get(source) ?? loadPage(source).finally(() => pagesUnderWay.delete(source));
  pagesUnderWay.set(source, page);
  return page;
}

async function loadPage(source: Source): Promise<void> {
  await source.view.until(() => true);
  for (let attempt = 0; attempt < PAGE_ATTEMPTS; attempt++) {
    if (!source.view.reader.getState().hasEarlier || (await tryPage(source))) return;
  }
  throw new Error("The chat kept changing while its earlier messages loaded. Try again.");
}

/** Collects the events that the view applies from now on. They are the whole story unless it `wasReloaded`. */
function record(view: View) {
  const recording = { events: [] as Positioned<PublicEvent>[], wasReloaded: false };
  const stop = view.store.subscribe(({ state, events }, before) => {
    if (state === before.state) return;
    // At position 0 the log has gone back, so its positions no longer compare with a page's.
    if (!events || events[0]?.seq === 0) recording.wasReloaded = true;
    else for (const event of events) recording.events.push(event);
  });
  return { recording, stop };
}

/**
 * A page shows the chat at one position, and the view at another. If the view is behind, it catches up. If it is
 * ahead, the page is given the events between the two. Says whether the view has grown.
 */
async function tryPage(source: Source): Promise<boolean> {
  const { view, recent } = source;
  const start = view.reader.getState();
  const [first] = start.items;
  // Unlike `encodeURIComponent`, this does not throw on a lone surrogate.
  const query = new URLSearchParams({ recent: String(recent), ...(first && { before: first.id }) });
  const { recording, stop } = record(view);
  try {
    const page = await source.fetchState(`?${query}`).catch(unlessNotFound);
    if (!page || page.seq < start.seq) {
      await source.load();
      return false;
    }
    await source.catchUp(page.seq);
    const state = view.reader.getState();
    if (recording.wasReloaded || state.seq < page.seq || !state.hasEarlier) return false;

    const missed = recording.events.filter(({ seq }) => seq > page.seq);
    const loaded = idsOf(state.items);
    const earlier = source.reduce(page, missed).items.filter(({ id }) => !loaded.has(id));
    if (earlier.length === 0 && page.hasEarlier) return false;
    const items = [...earlier, ...state.items];
    const grown = withItems(state, items, !!page.hasEarlier, state.earlierQuestions ?? []);
    view.store.setState({ state: grown, events: undefined });
    return true;
  } finally {
    stop();
  }
}

/** Loads pages until they hold a message that was just sent. One that was cancelled is not looked for any further back. */
export async function loadBackTo(source: Source, messageId: string | undefined, sentAt: number) {
  const { getState } = source.view.reader;
  const endsSearch = (item: Item) =>
    item.id === messageId || (item.type === "message" && item.at < sentAt - CLOCK_SLACK_MS);
  while (getState().hasEarlier && !getState().items.some(endsSearch)) await loadEarlier(source);
}

/**
 * Fits a state that was loaded again to the one that is shown, and calls `show` with it. It starts at the same
 * item where it can, and tells what became of each question that was waiting.
 */
export async function carryOver(source: Source, fresh: ChatState, show: (state: ChatState) => void) {
  const { http, view, recent } = source;
  /** `undefined` for a question that was erased. */
  const known = new Map<string, Question | undefined>();
  for (const question of [...questionsIn(fresh.items), ...fresh.pending]) known.set(question.id, question);
  const followedIds = () => {
    const { earlierQuestions = [], pending } = view.reader.getState();
    return [...idsOf([...earlierQuestions, ...pending, ...fresh.pending])];
  };
  // The stream may add a question while another is fetched. A failure leaves the view as it is, for the stream.
  const nextUnknown = () => followedIds().find((id) => !known.has(id));
  for (let id = nextUnknown(); id !== undefined; id = nextUnknown()) {
    const entry = await http.get<InboxEntry>(`/questions/${encodeURIComponent(id)}`).catch(unlessNotFound);
    known.set(id, entry && http.localize(entry.question));
  }

  const shown = idsOf(view.reader.getState().items);
  const surplus = fresh.items.length - recent;
  const start = Math.max(
    0,
    fresh.items.findIndex(({ id }, index) => shown.has(id) || index >= surplus),
  );
  const questions = followedIds().flatMap((id) => known.get(id) ?? []);
  show(withItems(fresh, fresh.items.slice(start), start > 0 || !!fresh.hasEarlier, questions));
}
