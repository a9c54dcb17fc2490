import { parseJson } from "../json";
import { damagedChat, fromStore, type StoredChat } from "./pages";
import type { OutboxPage } from "./records";

// A long log is cut into parts, between runs. The events stay where they are. An index beside the log says where the
// parts are and what is in them, so a process reads only the active part, which is the last, and looks the rest up.
// Everything in this file is stored, so a change needs a new format.

/** Where a part begins. */
export interface Cut {
  /** The part has the events beyond this position. */
  after: number;
  /** The `after` of the part before. The first part has none. */
  previous?: number;
  /** The positions of earlier events whose business was unfinished here: pending questions and queued messages. */
  open: number[];
}

/** Where the active part begins, and all else that it needs from the parts before. */
export interface Start extends Cut {
  /** The positions of earlier events that hold for good: secrets, agents' memories and the last run's result. */
  lasting: number[];
  agent: string;
  title: string;
  firstQuestion: string;
}

export const FIRST_START: Start = {
  after: 0,
  open: [],
  lasting: [],
  agent: "",
  title: "",
  firstQuestion: "",
};

/** A part of the archive. It never changes. Of the queue, its `open` needs only the requests of its own runs. */
export interface Part extends Cut {
  /** Random, since a store that is restored from a backup may come to have another part at the same positions. */
  id: string;
  /** The position of its last event. */
  until: number;
  /** How many events it has. */
  count: number;
}

/** What the index holds, by the first word of an entry's name. `part` is a part's `after`. */
interface Entries {
  start: Start;
  part: Part;
  /** A run's own items have no entry, since their ids start with the run's. */
  item: { part: number; isMessage?: true };
  run: { part: number };
  /** The positions of all the events of a closed question. */
  question: number[];
  /** No part of the archive: see outbox-pages.ts. */
  outbox: OutboxPage;
}

type Id = string | number;

/** Entries that are yet to be stored. */
export class NewEntries extends Map<string, string> {
  add<Kind extends keyof Entries>(kind: Kind, id: Id, value: Entries[Kind]): void {
    this.set(`${kind}:${id}`, JSON.stringify(value));
  }
}

export async function lookUp<Kind extends keyof Entries>({ store, key }: StoredChat, kind: Kind, id: Id) {
  const { rev, value } = await fromStore(() => store.lookUp(key, `${kind}:${id}`));
  if (value === undefined) return { rev };
  const entry = parseJson(value);
  if (!entry) throw damagedChat();
  return { rev, entry: entry as unknown as Entries[Kind] };
}
