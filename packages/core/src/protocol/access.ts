import type { Question } from "../question/types";
import type { Positioned, PublicEvent } from "./events";
import type { ChatKey, ChatState, User } from "./types";

const ofUser = (id: string) => JSON.stringify(["user", id]);
const ofGroup = (name: string) => JSON.stringify(["group", name]);

/** Who may answer, as the string that the inbox is indexed by. */
export function audienceOf({ assignee }: Question, key: ChatKey): string {
  if (!assignee) return ofUser(key.userId);
  return "user" in assignee ? ofUser(assignee.user) : ofGroup(assignee.group);
}

export const audiencesOf = (user: User) => [ofUser(user.id), ...(user.groups ?? []).map(ofGroup)];

export const mayAnswer = (user: User, question: Question, key: ChatKey) =>
  audiencesOf(user).includes(audienceOf(question, key));

/** The owner of a chat sees all its questions; anyone else only those assigned to them. */
export const maySee = (user: User, question: Question, key: ChatKey) =>
  user.id === key.userId || mayAnswer(user, question, key);

/** Marks the questions that this reader may not answer. */
export function viewerOf(user: User, key: ChatKey) {
  const question = (asked: Question): Question =>
    !asked.assignee || mayAnswer(user, asked, key) ? asked : { ...asked, canAnswer: false };
  return {
    question,
    state: (state: ChatState): ChatState => ({
      ...state,
      items: state.items.map((item) =>
        item.type === "question" ? { ...item, question: question(item.question) } : item,
      ),
      pending: state.pending.map(question),
    }),
    events: (events: readonly Positioned<PublicEvent>[]): Positioned<PublicEvent>[] =>
      events.map((event) =>
        event.type === "opened" ? { ...event, question: question(event.question) } : event,
      ),
  };
}

export type Viewer = ReturnType<typeof viewerOf>;
