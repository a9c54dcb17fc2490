import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import type { Json, JsonObject } from "../json";
import type { FormSchema, FormValues } from "./form-types";
import type { AskAnswer, FormAnswer } from "./infer";
import type { Issue } from "./issue-types";
import type { Plan } from "./plan";

export type { FieldOption, FormField, FormSchema, FormValue, FormValues } from "./form-types";
export type { Issue, IssueCode } from "./issue-types";
export type { Plan, PlanTask } from "./plan";

export type Assignee = { user: string } | { group: string };

export interface Choice {
  /** What a person reads, and what `answer` holds. */
  label: string;
  description?: string;
  /** The app's own data, such as an id. It comes back in `picked`. */
  value?: Json;
  /** Only a mark. It is never picked for the person. */
  recommended?: boolean;
  /** Markdown, shown while the choice is in focus. */
  preview?: string;
}

/** Two versions of a text, shown as the lines that differ. */
export interface Diff {
  title?: string;
  before: string;
  after: string;
}

/** How an approval or a review looks. */
export interface GateAppearance {
  /** Marks something that is hard to undo. */
  tone?: "danger";
  /** Replaces "Approve". */
  approveLabel?: string;
  /** Why it is asked for. Plain text, shown as a quote. */
  reason?: string;
  /** What would change. An approval with a diff is not editable. */
  diff?: Diff;
}

export interface Kinds {
  ask: { choices: Choice[]; multiple: boolean; allowFreeform: boolean };
  form: { schema: FormSchema };
  checkpoint: { reason: "tool_calls" | "time"; toolCalls: number; activeMs: number };
  approval: GateAppearance & {
    tool: string;
    /** What people read in place of the tool's name. */
    title?: string;
    input: Json;
    editable: boolean;
    /** The call started before, and may have happened or may still be running. */
    interrupted: boolean;
    /** The JSON Schema of the tool's input, for the titles of its fields and for editing. */
    inputSchema?: JsonObject;
    /** Offers "Always allow". A string says what that is narrowed to, such as a domain. */
    remember?: true | string;
    /** The chat goes on while it waits. */
    background?: boolean;
  };
  review: GateAppearance & {
    title: string;
    plan?: Plan;
    /** The version that was sent back, so that a card can mark what changed. */
    previousPlan?: Plan;
  };
}

export interface Answers {
  ask: string | string[];
  form: FormValues;
  checkpoint: undefined;
  approval: { input: Json } | undefined;
  review: { feedback: string } | undefined;
}

/** What an answered question says besides its `answer`. */
export interface AnswerDetails {
  /** On an `ask`: the choices that the answer names, with their values. Typed text names none. */
  picked?: Choice[];
  /** On a form with a date-time: the IANA time zone in which it was typed. */
  timeZone?: string;
  /** On an approval: the person chose "Always allow". */
  remembered?: boolean;
}

export type QuestionKind = keyof Kinds;
export type ClosedStatus = "answered" | "declined" | "timed_out" | "superseded" | "cancelled";
export type QuestionStatus = "pending" | ClosedStatus;

export interface Person {
  id: string;
  name?: string;
}

/** Who decides a question, as code says it. */
export interface ApproverOptions {
  /** Only they may answer. By default that is the chat's owner. */
  assignee?: Assignee;
  /** How many different people must approve. One rejection closes it. @default 1 */
  approvals?: number;
  /** Whether the chat's owner may approve their own request. By default they may, unless `approvals` is above 1. */
  selfApproval?: boolean;
  /** Channels are told once more if it still waits this long after it was asked. */
  remindAfterMs?: number;
  /** Moves it to another assignee if it still waits this long after it was asked. The approvals so far count. */
  escalate?: { afterMs: number; to: Assignee };
}

/** Who decides a question, as the question says it. */
export interface Approvers extends Pick<ApproverOptions, "assignee" | "remindAfterMs" | "escalate"> {
  /** Present where one yes is not enough. `by` lists those who have approved so far. */
  approvals?: { needed: number; by: (Person & { at: number; feedback?: string })[] };
  /** `false` when the chat's owner may not approve. */
  selfApproval?: boolean;
}

interface SpecBase extends Approvers {
  /** Markdown. */
  text: string;
  /** A word or two that names the question in its batch. */
  header?: string;
  /** The app's own data, for `renderQuestion` and channels. The model never gets it. */
  meta?: Json;
}

/** What is asked, before it has an id, a time or a status. */
export type QuestionSpec<K extends QuestionKind = QuestionKind> = K extends unknown
  ? { kind: K } & SpecBase & Kinds[K]
  : never;

export interface Asked extends AnswerDetails {
  id: string;
  /** Shared by the questions that were asked in one step. */
  batch?: string;
  /** Who asks, outermost first. Empty when outside code asks. */
  agentPath: string[];
  /** What people read for each name in `agentPath`. Absent when none of those agents has a `title`. */
  agentTitles?: string[];
  /** Epoch milliseconds, like every time here. */
  askedAt: number;
  expiresAt: number | null;
  /** On an assigned question: the owner of the chat that asks. */
  requestedBy?: Person;
  remindedAt?: number;
  /** When it moved to `escalate.to`, which is now its `assignee`. */
  escalatedAt?: number;
  /** On a `cancelled` question: the chat's owner took the request back. */
  withdrawn?: boolean;
  /** `false` when whoever reads this is not the assignee, has approved already, or may not approve their own request. */
  canAnswer?: boolean;
  /** Given with a refusal or an approved review; for `superseded`, the message that was typed instead. */
  feedback?: string;
  closedBy?: string;
}

/** `A` is the type of the answer, where that is known better than from the kind. */
export type Question<K extends QuestionKind = QuestionKind, A = unknown> = K extends unknown
  ? QuestionSpec<K> &
      Asked &
      (
        | { status: "pending"; answer?: undefined; closedAt?: undefined }
        | ({ status: "answered"; closedAt?: number } & (undefined extends Answers[K]
            ? { answer?: Answers[K] }
            : { answer: unknown extends A ? Answers[K] : Extract<A, Answers[K]> }))
        | { status: Exclude<ClosedStatus, "answered">; answer?: undefined; closedAt?: number }
      )
  : never;

export type ClosedQuestion<K extends QuestionKind = QuestionKind, A = unknown> = Exclude<
  Question<K, A>,
  { status: "pending" }
>;

export type Answer = Answers[QuestionKind];

export type AnswerResult =
  | { ok: true; question: Question }
  | {
      ok: false;
      reason: "closed" | "unknown" | "invalid" | "forbidden";
      question?: Question;
      issues?: Issue[];
    };

interface InputBase extends Omit<ApproverOptions, "approvals"> {
  text: string;
  /** How many different people must approve. An earlier question's `approvals` fits too, and its votes are dropped. */
  approvals?: number | Approvers["approvals"];
  /** A word or two that names the question in its batch. */
  header?: string;
  /** Any JSON, for `renderQuestion` and channels. The model never gets it. */
  meta?: unknown;
}

/** A choice as code writes it. Its `value` is stored as JSON. */
export type ChoiceInput = string | (Omit<Choice, "value"> & { value?: unknown });

/** What code passes to `ask`. Without `kind`, a `schema` makes a form and anything else an `ask`. */
export interface QuestionInputs {
  ask:
    | string
    | (InputBase & {
        kind?: "ask";
        choices?: readonly ChoiceInput[];
        multiple?: boolean;
        /** @default true */
        allowFreeform?: boolean;
      });
  form: InputBase & {
    kind?: "form";
    /** A flat JSON Schema, or a zod object that converts to one. */
    schema: FormSchema | JsonObject | StandardJSONSchemaV1;
  };
  checkpoint: InputBase & { kind: "checkpoint" } & Partial<Kinds["checkpoint"]>;
  approval: InputBase &
    GateAppearance & { kind: "approval"; tool: string; input: unknown } & Partial<
      Pick<Kinds["approval"], "title" | "editable" | "inputSchema">
    >;
  review: InputBase & { kind: "review" } & Partial<Kinds["review"]>;
}

export type QuestionInput = QuestionInputs[QuestionKind];

/** The kind of question that an input opens. */
export type KindOf<I> = I extends { kind: infer K extends QuestionKind }
  ? K
  : I extends { schema: unknown }
    ? "form"
    : "ask";

/** The type of the answer that an input leads to. `unknown` where the input adds nothing to what its kind says. */
export type AnswerTo<I> = [KindOf<I>] extends ["ask"]
  ? AskAnswer<I>
  : [KindOf<I>] extends ["form"]
    ? FormValues & FormAnswer<I>
    : unknown;

/** The closed question that an input leads to, with the type of its answer. */
export type ClosedFor<I> = ClosedQuestion<KindOf<I>, AnswerTo<I>>;

export interface AskOptions {
  /** Aborting closes the question as `cancelled`. */
  signal?: AbortSignal;
  /** No deadline unless given. */
  timeoutMs?: number | null;
}

/** Resolves with the closed question, however it closed. */
export type Ask = <const I extends QuestionInput>(question: I, options?: AskOptions) => Promise<ClosedFor<I>>;

/** Answers a question as text. Blank, `null` or a throw declines. */
export type OnAskUser = (
  text: string,
  context: { choices: string[]; question: Question; signal: AbortSignal },
) => string | null | undefined | Promise<string | null | undefined>;
