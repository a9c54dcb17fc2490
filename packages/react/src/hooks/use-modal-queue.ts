import type { Item, Question } from "askback";
import { useEffect, useRef, useState } from "react";
import { cardLabels } from "../labels/cards";
import { announce } from "../lib/announce";
import { groupQuestions } from "../lib/batches";
import { progressOf, useDrafts, useProgress } from "../lib/drafts";
import { outcomeOf, presumedClosed } from "../lib/outcome";
import type { RenderQuestion } from "../lib/question-props";
import { useLabels, useSettings } from "../lib/settings";
import { unsentText } from "../lib/unsent";
import { useTypingPause } from "./use-typing-pause";

interface QueueOptions {
  pending: Question[];
  items: Item[] | undefined;
  earlierQuestions: Question[] | undefined;
  open: boolean | undefined;
  onOpenChange: ((open: boolean) => void) | undefined;
  renderQuestion: RenderQuestion | undefined;
}

const idsOf = (questions: Question[]) => questions.map(({ id }) => id);

/** Which card a modal shows, a question or a batch, and when it opens and closes. */
export function useModalQueue({
  pending,
  items,
  earlierQuestions,
  open: controlled,
  onOpenChange,
  renderQuestion,
}: QueueOptions) {
  const labels = useLabels(cardLabels);
  const { batches } = useSettings();
  const drafts = useDrafts();
  const whenPaused = useTypingPause();
  const [ownOpen, setOwnOpen] = useState(false);
  /** Questions that have had their turn to open the modal. One that was dismissed does not open it again. */
  const [admitted, setAdmitted] = useState<string[]>([]);
  /** The questions of the card that is shown, as they were when they joined it. */
  const [held, setHeld] = useState<Question[]>([]);
  useProgress(drafts, held);

  const waiting = pending.filter(({ canAnswer }) => canAnswer !== false);
  const groups = groupQuestions(waiting, { batches, renderQuestion });
  const heldIds = idsOf(held);

  function closedAs({ id }: Question): Question | undefined {
    const item = items?.find((item) => item.id === id && item.type === "question");
    const listed = item?.type === "question" ? item.question : earlierQuestions?.find((old) => old.id === id);
    return progressOf(drafts, id).closed ?? listed;
  }

  /** A held question as it is now. There is none if it is gone and has nothing to show for it. */
  function current(question: Question): Question | undefined {
    const known = pending.find(({ id }) => id === question.id) ?? closedAs(question);
    if (known) return known;
    const { submitting, sent, voted } = progressOf(drafts, question.id);
    if (submitting) return question;
    // Where the chat has items and this is not among them, it belongs to a chat that was shown before.
    if (items) return undefined;
    // An inbox stops listing what its user has approved.
    if (sent) return voted;
    return presumedClosed(question, question.expiresAt ? "timed_out" : "cancelled");
  }

  /** A question that closes stays, as a receipt, while it has a draft to offer or a refusal to explain. */
  function keepsCard(question: Question): boolean {
    const progress = progressOf(drafts, question.id);
    if (waiting.includes(question) || progress.submitting) return true;
    // A dialog that just closed would pass for "approved", though others have yet to say yes.
    if (progress.voted && question.status === "pending") return true;
    return progress.sent !== "message" && !!(progress.late || unsentText(question, progress));
  }

  const group = groups.find((members) => members.some(({ id }) => heldIds.includes(id))) ?? [];
  const members = [
    ...held.flatMap((question) => current(question) ?? []),
    ...group.filter(({ id }) => !heldIds.includes(id)),
  ];
  const next =
    groups.find((members) => held.length > 0 || members.some(({ id }) => admitted.includes(id))) ?? [];
  const questions: Question[] = members.some(keepsCard) ? members : next;
  if (idsOf(questions).join() !== heldIds.join()) setHeld(questions);

  const open = controlled ?? ownOpen;
  const visible = open && questions.length > 0;
  const setOpen = (value: boolean) => {
    setOwnOpen(value);
    if (value !== open) onOpenChange?.(value);
  };

  const latest = useRef({ setOpen, visible, questions, waiting });
  useEffect(() => {
    const before = latest.current.questions;
    latest.current = { setOpen, visible, questions, waiting };
    const shownIds = idsOf(questions);
    if (before.length === 0 || before.some(({ id }) => shownIds.includes(id))) return;
    // Their card is gone, and cannot say so itself.
    const last = before.find(({ status }) => status === "pending");
    const closed = last && closedAs(last);
    if (closed && closed.status !== "pending") announce(outcomeOf(closed, labels), closed.id + closed.status);
    if (questions.length === 0) latest.current.setOpen(false);
  });

  const arrivals = waiting.flatMap(({ id }) => (admitted.includes(id) ? [] : [id])).join();
  useEffect(() => {
    if (!arrivals) return;
    const admit = () => {
      setAdmitted(idsOf(latest.current.waiting));
      latest.current.setOpen(true);
    };
    return latest.current.visible ? admit() : whenPaused(admit);
  }, [arrivals, whenPaused]);

  const isReceipt = questions.every(
    (question) => !waiting.includes(question) && !progressOf(drafts, question.id).submitting,
  );
  return {
    questions,
    count: waiting.length,
    visible,
    show: () => setOpen(true),
    /** A receipt gives way to the next card, if there is one. */
    dismiss: () => (isReceipt ? setHeld(next) : setOpen(false)),
  };
}
