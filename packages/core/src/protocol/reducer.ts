import { transition } from "../question/state";
import type { Question } from "../question/types";
import type { Positioned, PublicEvent } from "./events";
import type { ChatState, Item } from "./types";

export function emptyState(id: string, agent = "", status: ChatState["status"] = "idle"): ChatState {
  return { id, seq: 0, agent, status, items: [], pending: [] };
}

/** Pure. Items that did not change keep their identity, and a batch copies the list once. */
export function reduce(state: ChatState, events: readonly Positioned<PublicEvent>[]): ChatState {
  if (!events.length) return state;
  const next = { ...state };
  const items = () => (next.items === state.items ? (next.items = state.items.slice()) : next.items);
  // What changes is nearly always recent, so searching from the end keeps a fold linear.
  const update = (id: string, change: (item: Item) => object | undefined) => {
    const index = next.items.findLastIndex((item) => item.id === id);
    const item = next.items[index];
    if (!item) return;
    const patch = change(item);
    if (patch) items()[index] = { ...item, ...patch };
    else items().splice(index, 1);
  };

  for (const event of events) {
    next.seq = event.seq;
    switch (event.type) {
      case "item":
        items().push(event.item);
        break;
      case "text":
        update(event.id, (item) =>
          item.type === "message" || item.type === "reasoning" ? { text: item.text + event.text } : {},
        );
        break;
      case "patch":
        update(event.id, () => event.patch);
        break;
      case "drop":
        update(event.id, () => undefined);
        break;
      case "opened":
        items().push({ type: "question", id: event.question.id, question: event.question });
        next.pending = [...next.pending, event.question];
        break;
      case "changed":
        next.pending = next.pending.flatMap((pending) => {
          if (pending.id !== event.id) return pending;
          const question = transition(pending, event.change);
          update(event.id, () => ({ question }));
          next.earlierQuestions &&= next.earlierQuestions.map((old) =>
            old.id === event.id ? question : old,
          );
          return question.status === "pending" ? question : [];
        });
        break;
      case "started":
        next.activeRun = { id: event.runId, working: true, paused: false };
        break;
      case "run":
        if (next.activeRun) next.activeRun = { ...next.activeRun, ...event.change };
        break;
      case "ended":
        delete next.activeRun;
        next.lastRun = event.result;
        break;
      case "agent":
        next.agent = event.name;
        break;
      case "erased":
        delete next.activeRun;
        delete next.lastRun;
        delete next.earlierQuestions;
        next.hasEarlier &&= false;
        next.items = [];
        next.pending = [];
        break;
      default:
        event satisfies never;
    }
  }
  next.status = next.pending.length
    ? "waiting"
    : !next.activeRun
      ? "idle"
      : next.activeRun.paused
        ? "paused"
        : "running";
  return next;
}

export function findQuestion(state: ChatState, id: string): Question | undefined {
  const item = state.items.findLast((item) => item.id === id);
  return item?.type === "question" ? item.question : state.earlierQuestions?.find((old) => old.id === id);
}
