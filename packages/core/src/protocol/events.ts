import type { QuestionChange } from "../question/state";
import type { Question } from "../question/types";
import type { AgentItem, Item, MessageItem, QuestionItem, RunResult, ToolItem } from "./types";

export type ItemPatch = Partial<MessageItem> | Partial<ToolItem> | Partial<AgentItem>;

/** The part of the log that a browser sees. These shapes are stored, so a change needs a new format. */
export type PublicEvent =
  | { type: "item"; item: Exclude<Item, QuestionItem> }
  | { type: "text"; id: string; text: string }
  | { type: "patch"; id: string; patch: ItemPatch }
  | { type: "drop"; id: string }
  | { type: "opened"; question: Question }
  | { type: "changed"; id: string; change: QuestionChange }
  | { type: "started"; runId: string }
  | { type: "run"; change: { working?: boolean; paused?: boolean } }
  | { type: "ended"; result: RunResult }
  | { type: "agent"; name: string }
  | { type: "erased" };

export type Positioned<E> = E & { seq: number };
