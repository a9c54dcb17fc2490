import { changeTypeOf, type PolicyChange } from "../question/state";
import type { Approvers, Question } from "../question/types";
import type { Positioned, PublicEvent } from "./events";
import type { ChatKey, ChatState, User } from "./types";

const ofUser = (id: string) => JSON.stringify(["user", id]);
const ofGroup = (name: string) => JSON.stringify(["group", name]);

/** Who is asked, as the string that the inbox is indexed by. */
export function audienceOf({ assignee }: Approvers, key: ChatKey): string {
  if (!assignee) return ofUser(key.userId);
  return "user" in assignee ? ofUser(assignee.user) : ofGroup(assignee.group);
}

export const audiencesOf = (user: User) => [ofUser(user.id), ...(user.groups ?? []).map(ofGroup)];

const isAsked = (user: User, question: Approvers, key: ChatKey) =>
  audiencesOf(user).includes(audienceOf(question, key));

const hasApproved = (user: User, { approvals }: Approvers) =>
  approvals?.by.some(({ id }) => id === user.id) ?? false;

/** Whether this user's answer would still count. */
export function mayAnswer(user: User, question: Approvers, key: ChatKey): boolean {
  const isBarredRequester = question.selfApproval === false && user.id === key.userId;
  return isAsked(user, question, key) && !isBarredRequester && !hasApproved(user, question);
}

/** Someone who has approved may still change their mind, for as long as the question is theirs. */
export function mayDecline(user: User, question: Approvers, key: ChatKey): boolean {
  return mayAnswer(user, question, key) || (hasApproved(user, question) && isAsked(user, question, key));
}

/** The owner of a chat sees all its questions; anyone else only those that they are asked, or have approved. */
export function maySee(user: User, question: Approvers, key: ChatKey): boolean {
  return user.id === key.userId || isAsked(user, question, key) || hasApproved(user, question);
}

export const isBackground = (question: Question) =>
  question.kind === "approval" && question.background === true;

/** Whether a message from someone who may answer closes it. Chatting on must not undo what others are deciding. */
export function isSupersedable(question: Question): boolean {
  return !question.approvals && question.selfApproval !== false && !isBackground(question);
}

/** Marks the questions that this reader may not answer. */
export function viewerOf(user: User, key: ChatKey) {
  const question = (asked: Question): Question =>
    mayAnswer(user, asked, key) ? asked : { ...asked, canAnswer: false };

  function event(logged: Positioned<PublicEvent>): Positioned<PublicEvent> {
    if (logged.type === "opened") return { ...logged, question: question(logged.question) };
    if (logged.type !== "changed" || !["vote", "escalation"].includes(changeTypeOf(logged.change)))
      return logged;
    const change = logged.change as PolicyChange;
    return { ...logged, change: { ...change, canAnswer: mayAnswer(user, change, key) } };
  }

  return {
    question,
    state: (state: ChatState): ChatState => ({
      ...state,
      items: state.items.map((item) =>
        item.type === "question" ? { ...item, question: question(item.question) } : item,
      ),
      pending: state.pending.map(question),
    }),
    events: (events: readonly Positioned<PublicEvent>[]) => events.map(event),
  };
}

export type Viewer = ReturnType<typeof viewerOf>;
