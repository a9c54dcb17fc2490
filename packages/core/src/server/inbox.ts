import { fromStore } from "../log/pages";
import { audiencesOf, mayAnswer } from "../protocol/access";
import type { ChatKey, InboxEntry, User } from "../protocol/types";
import { nextDueAt } from "../question/schedule";
import type { Question } from "../question/types";
import type { Cursor } from "../stores/types";
import { writeCursor, type Page } from "./input";
import { currentQuestion, type Service } from "./service";

/** Once a read has found questions that are not the user's to decide, the next ones take this many at a time. */
const LATER_READ = 200;
/** Bounds one request, however many questions its user has approved or asked for. */
const MOST_READS = 10;

/** A page of what this user can still decide, oldest first. */
export async function readInboxPage(
  service: Service,
  user: User,
  { limit, after }: Page,
): Promise<{ questions: InboxEntry[]; next?: string }> {
  const { store } = service.host.runtime;
  // Everyone's, since a question that escalates to this user is in another inbox until it is settled.
  await service.settleDue();

  // One more than the page, which shows whether there is another.
  const found: InboxEntry[] = [];
  let hasMore = true;
  for (let reads = 0; hasMore && found.length <= limit && reads < MOST_READS; reads++) {
    const count = reads === 0 ? limit + 1 : LATER_READ;
    const rows = await fromStore(() => store.inbox(audiencesOf(user), count, after));
    for (const { key, question: stored } of rows) {
      const question = await upToDate(service, key, stored);
      if (question?.status === "pending" && mayAnswer(user, question, key)) {
        found.push({ chatId: key.chatId, question });
      }
      after = cursorOf(stored);
      if (found.length > limit) break;
    }
    hasMore = rows.length === count;
  }

  const questions = found.slice(0, limit);
  const last = questions.at(-1);
  if (last && found.length > limit) return { questions, next: writeCursor(cursorOf(last.question)) };
  return { questions, next: hasMore && after ? writeCursor(after) : undefined };
}

const cursorOf = ({ askedAt, id }: Question): Cursor => [askedAt, id];

/** `undefined` when its chat fails, which must not fail a list of many. */
async function upToDate(service: Service, key: ChatKey, question: Question): Promise<Question | undefined> {
  const isDue = (nextDueAt(question) ?? Infinity) <= service.host.runtime.now();
  if (!isDue) return question;
  return service
    .withChat(key, (session) => currentQuestion(session, question.id))
    .catch((error) => void service.report(error, key));
}
