import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import type { Json, JsonObject } from "../json";

export type Assignee = { user: string } | { group: string };

export interface Choice {
  label: string;
  description?: string;
}

export interface FieldOption {
  const: string;
  title?: string;
}

/** One field of a form: a property of the flat JSON Schema that MCP elicitation uses. */
export type FormField = { title?: string; description?: string; const?: FormValue } & (
  | {
      type: "string";
      /** `textarea` is askback's own, for long text. */
      format?: "email" | "uri" | "date" | "date-time" | "textarea";
      minLength?: number;
      maxLength?: number;
      pattern?: string;
      enum?: string[];
      enumNames?: string[];
      oneOf?: FieldOption[];
      default?: string;
    }
  | {
      type: "number" | "integer";
      minimum?: number;
      maximum?: number;
      exclusiveMinimum?: number;
      exclusiveMaximum?: number;
      multipleOf?: number;
      default?: number;
    }
  | { type: "boolean"; default?: boolean }
  | {
      type: "array";
      items: { type?: "string"; enum?: string[]; anyOf?: FieldOption[] };
      minItems?: number;
      maxItems?: number;
      default?: string[];
    }
);

export interface FormSchema {
  type: "object";
  properties: Record<string, FormField>;
  required?: string[];
}

export type FormValue = string | number | boolean | string[];
export type FormValues = Record<string, FormValue>;

export interface PlanTask {
  /** Unique in the plan, and kept from one version to the next where the task is the same. */
  id: string;
  agent: string;
  description: string;
  dependsOn: string[];
}

export interface Plan {
  summary: string;
  phases: { title: string; tasks: PlanTask[] }[];
}

export interface Kinds {
  ask: { choices: Choice[]; multiple: boolean; allowFreeform: boolean };
  form: { schema: FormSchema };
  checkpoint: { reason: "tool_calls" | "time"; toolCalls: number; activeMs: number };
  approval: {
    tool: string;
    input: Json;
    editable: boolean;
    /** The call started before, and may have happened or may still be running. */
    interrupted: boolean;
    /** The JSON Schema of the tool's input, present when it is editable. */
    inputSchema?: JsonObject;
  };
  review: {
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

export type QuestionKind = keyof Kinds;
export type ClosedStatus = "answered" | "declined" | "timed_out" | "superseded" | "cancelled";
export type QuestionStatus = "pending" | ClosedStatus;

/** What is asked, before it has an id, a time or a status. */
export type QuestionSpec<K extends QuestionKind = QuestionKind> = K extends unknown
  ? { kind: K; /** Markdown. */ text: string; /** Only they may answer. */ assignee?: Assignee } & Kinds[K]
  : never;

export interface Asked {
  id: string;
  /** Who asks, outermost first. Empty when outside code asks. */
  agentPath: string[];
  /** What people read for each name in `agentPath`. Absent when none of those agents has a `title`. */
  agentTitles?: string[];
  /** Epoch milliseconds, like every time here. */
  askedAt: number;
  expiresAt: number | null;
  /** `false` when whoever reads this is not the assignee. */
  canAnswer?: boolean;
  /** Given with a refusal or an approved review; for `superseded`, the message that was typed instead. */
  feedback?: string;
  closedBy?: string;
}

export type Question<K extends QuestionKind = QuestionKind> = K extends unknown
  ? QuestionSpec<K> &
      Asked &
      (
        | { status: "pending"; answer?: undefined; closedAt?: undefined }
        | ({ status: "answered"; closedAt?: number } & (undefined extends Answers[K]
            ? { answer?: Answers[K] }
            : { answer: Answers[K] }))
        | { status: Exclude<ClosedStatus, "answered">; answer?: undefined; closedAt?: number }
      )
  : never;

export type ClosedQuestion<K extends QuestionKind = QuestionKind> = Exclude<
  Question<K>,
  { status: "pending" }
>;

export type Answer = Answers[QuestionKind];

export type IssueCode =
  | "required"
  | "invalid_type"
  | "invalid_choice"
  | "invalid_format"
  | "not_integer"
  | "too_small"
  | "too_big"
  | "too_short"
  | "too_long"
  | "too_few"
  | "too_many"
  | "ambiguous"
  | "unknown_field"
  | "not_editable"
  | "invalid";

/** Why an answer does not fit. `message` is English; `code`, `limit` and `expected` let an app translate it. */
export interface Issue {
  path: (string | number)[];
  code: IssueCode;
  message: string;
  limit?: number;
  /** The type or format that was wanted, such as `number` or `email`. */
  expected?: string;
}

export type AnswerResult =
  | { ok: true; question: Question }
  | {
      ok: false;
      reason: "closed" | "unknown" | "invalid" | "forbidden";
      question?: Question;
      issues?: Issue[];
    };

interface InputBase {
  text: string;
  assignee?: Assignee;
}

/** What code passes to `ask`. Without `kind`, a `schema` makes a form and anything else an `ask`. */
export interface QuestionInputs {
  ask:
    | string
    | (InputBase & {
        kind?: "ask";
        choices?: readonly (string | Choice)[];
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
  approval: InputBase & { kind: "approval"; tool: string; input: unknown } & Partial<
      Pick<Kinds["approval"], "editable" | "inputSchema">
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

export interface AskOptions {
  /** Aborting closes the question as `cancelled`. */
  signal?: AbortSignal;
  /** No deadline unless given. */
  timeoutMs?: number | null;
}

/** Resolves with the closed question, however it closed. */
export type Ask = <const I extends QuestionInput>(
  question: I,
  options?: AskOptions,
) => Promise<ClosedQuestion<KindOf<I>>>;

/** Answers a question as text. Blank, `null` or a throw declines. */
export type OnAskUser = (
  text: string,
  context: { choices: string[]; question: Question; signal: AbortSignal },
) => string | null | undefined | Promise<string | null | undefined>;
