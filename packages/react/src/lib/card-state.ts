import type { AnswerResult, Issue, Question } from "askback";
import type { CardLabels } from "../labels/cards";
import { progressOf, update, type Decision, type Drafts, type Progress, type WrittenPart } from "./drafts";
import { presumedClosed } from "./outcome";
import type { QuestionCallbacks } from "./question-props";
import { closedAsDecided, unsentText } from "./unsent";

/** A draft read as an answer, or the reasons why it is none. */
export type Reading = { ok: true; answer: unknown } | { ok: false; issues: Issue[] };

export const YES: Reading = { ok: true, answer: undefined };

export interface CardContext extends QuestionCallbacks {
  drafts: Drafts;
  labels: CardLabels;
  /** Called for each edit, to keep ahead of the deadline. */
  onActivity(): void;
}

const voteCount = (question?: Question) => question?.approvals?.by.length ?? 0;

/** A reply may tell of a close or a vote before the source of questions does. */
function newestOf(given: Question, { closed, voted }: Progress): Question {
  if (given.status !== "pending") return given;
  return closed ?? (voted && voteCount(voted) > voteCount(given) ? voted : given);
}

export type CardState = ReturnType<typeof cardStateOf>;

/** One question as a card sees it in this render, and what the card can do with it. */
export function cardStateOf(given: Question, context: CardContext) {
  const { drafts, labels, onAnswer, onDecline, onExtend, onWithdraw, onSend, onMoveDraft } = context;
  const { id } = given;
  // Handlers read the store, not this render: two calls in one event must see each other.
  const latest = () => progressOf(drafts, id);
  const set = (change: Progress) => update(drafts, id, change);
  const progress = latest();
  const question = newestOf(given, progress);
  const mayAnswer = question.status === "pending" && question.canAnswer !== false;
  const unsent = unsentText(question, progress);

  const refuse = (issues: Issue[]) => set({ issues, refusals: (latest().refusals ?? 0) + 1 });
  const fail = (cause: unknown, retry?: () => void) =>
    set({ error: cause instanceof Error ? cause : new Error(String(cause)), retry });

  /** Shows what a reply tells. True unless it is a refusal. */
  function accept(reply: unknown, decision?: Decision): boolean {
    const result = reply as AnswerResult | undefined;
    const known = result?.question;
    if (known?.id === id && known.status !== "pending") set({ closed: known });
    else if (decision && result?.ok && known?.approvals) set({ voted: known });
    if (result?.ok !== false) return true;
    if (result.reason === "forbidden") fail(labels.forbidden);
    else if (result.reason === "invalid" && result.issues?.length) refuse(result.issues);
    else if (result.reason === "invalid") fail(labels.sendFailed);
    else {
      const closed = latest().closed ?? presumedClosed(question, "cancelled");
      // A second try finds the first one's work done.
      if (decision && closedAsDecided(closed, decision)) return true;
      set({ closed, late: !!decision });
    }
    return false;
  }

  /** Runs one request at a time, and offers to repeat one that throws. */
  async function send(start: Progress, request: () => Promise<void>) {
    if (latest().submitting) return;
    set({ ...start, submitting: true, error: undefined, issues: [] });
    try {
      await request();
    } catch (cause) {
      fail(cause, () => void send(start, request));
      if (start.unconfirmed) set({ unconfirmed: { ...start.unconfirmed, failed: true } });
    }
    set({ submitting: false });
  }

  async function decide(decision: Decision, leftOut: WrittenPart[] | undefined, call: () => unknown) {
    if (!mayAnswer) return;
    await send({ unconfirmed: decision, leftOut }, async () => {
      const accepted = accept(await call(), decision);
      set({ unconfirmed: undefined, retry: undefined });
      const { draft, draftWithoutSecrets = draft } = latest();
      if (accepted) set({ sent: "answer", draft: draftWithoutSecrets });
    });
  }

  async function extend({ quietly = false } = {}) {
    if (!mayAnswer) return;
    if (!quietly) set({ error: undefined });
    try {
      const reply = await onExtend?.(id);
      // Overtaken by this person's own answer, it has nothing to add.
      if (!latest().submitting && !latest().sent) accept(reply);
    } catch (cause) {
      if (!quietly) fail(cause, () => void extend());
    }
  }

  return {
    ...progress,
    question,
    labels,
    mayAnswer,
    unsent,
    note: progress.note ?? "",
    issues: progress.issues ?? [],
    submitting: !!progress.submitting,
    canExtend: !!onExtend,
    canDecline: !!onDecline,
    onDecline,
    onWithdraw,
    latest,
    refuse,
    extend,

    /** Takes away the issues that the change may have mended: all of them, or those that `stillWrong` drops. */
    edit(change: Progress, stillWrong: (issue: Issue) => boolean = () => false) {
      // A retry would send what was there before this edit.
      const reset = { sent: undefined, error: undefined, unconfirmed: undefined };
      set({ ...change, ...reset, issues: latest().issues?.filter(stillWrong) });
      context.onActivity();
    },

    /** `leftOut` names what was written but is not part of this answer, so that the receipt keeps it. */
    async answer(reading: Reading, leftOut?: WrittenPart[]) {
      if (!reading.ok) return refuse(reading.issues);
      const value = reading.answer;
      await decide({ status: "answered", value }, leftOut, () => onAnswer?.(id, value));
    },

    decline(feedback?: string, leftOut?: WrittenPart[]) {
      const value = feedback?.trim() || undefined;
      return decide({ status: "declined", value }, leftOut, () => onDecline?.(id, value));
    },

    /** Withdraws the request, or rejects it after a yes. Neither needs the right to answer. */
    takeBack: (call: (id: string) => unknown) =>
      send({ unconfirmed: undefined }, async () => void accept(await call(id), { status: "declined" })),

    sendUnsent:
      onSend &&
      (() =>
        send({}, async () => {
          await onSend(unsent);
          set({ sent: "message" });
        })),

    moveUnsent:
      onMoveDraft &&
      (() => {
        onMoveDraft(unsent);
        set({ sent: "message" });
      }),
  };
}
