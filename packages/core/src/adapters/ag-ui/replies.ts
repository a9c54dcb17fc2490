import type { ExternalAnswer } from "../../agent/external/types";
import type { Json } from "../../json";
import type { ClosedQuestion } from "../../question/types";
import type { Asked } from "./interrupts";
import type { ResumeEntry } from "./types";

/** One answer as the agent gets it. */
export interface Reply {
  callId: string | undefined;
  /** Absent for a frontend tool. */
  entry: ResumeEntry | undefined;
  /** What a model should read as the call's result, unless the agent gives one. */
  text: string;
  /** The entry has no room for `text`, so that goes into the messages before the run. */
  needsMessage: boolean;
  /** The call may not run. */
  isRefused: boolean;
  editedArgs?: Json;
  /** What the person typed in place of an answer, where there is no call to carry it. */
  typed?: string;
}

const EXPIRED = "Not run. The request had expired.";
const NO_DETAILS = "Not run. The user did not give the details that it needs.";

export function toReplies(answers: ExternalAnswer<Asked>[], now: number): Reply[] {
  const detailsOf = ({ interruptId }: Asked) =>
    answers.find(({ data }) => data?.role === "details" && data.interruptId === interruptId)?.questions[0];
  return answers.flatMap((answer) =>
    answer.data && answer.data.role !== "details"
      ? toReply(answer, answer.data, detailsOf(answer.data), now)
      : [],
  );
}

function toReply(
  answer: ExternalAnswer<Asked>,
  asked: Asked,
  details: ClosedQuestion | undefined,
  now: number,
): Reply {
  const { role, interruptId, callId, reasonKey, notAfter = Infinity } = asked;
  const [question] = answer.questions;
  const isAnswered = question?.status === "answered";
  const typed = callId === undefined && question?.status === "superseded" ? question.feedback : undefined;
  const base = { callId, typed, text: answer.text };
  if (interruptId === undefined) return { ...base, entry: undefined, needsMessage: true, isRefused: false };

  const resolve = (payload: unknown, isRefused = false): Reply => ({
    ...base,
    entry: { interruptId, status: "resolved", payload },
    needsMessage: false,
    isRefused,
  });
  // Pydantic AI, which has room for a reason, refuses a resume for a call that has a result.
  const cancel = (text = answer.text): Reply => ({
    ...base,
    text,
    entry: { interruptId, status: "cancelled" },
    needsMessage: reasonKey === undefined,
    isRefused: true,
  });

  // A yes may be in time and still wait past the expiry, for another answer or for a process.
  if (notAfter <= now) return cancel(isAnswered ? EXPIRED : answer.text);
  if (question?.status === "cancelled") return cancel();
  if (role === "askUser") return resolve(answer.text);
  if (role === "value") return isAnswered ? resolve(question.answer) : cancel();

  if (isAnswered) {
    if (details && details.status !== "answered") return cancel(NO_DETAILS);
    if (asked.isBoolean) return resolve(true);
    const editedArgs = question.kind === "approval" ? question.answer?.input : undefined;
    const payload = {
      ...(details?.answer as object),
      approved: true,
      ...(editedArgs !== undefined && { editedArgs }),
    };
    return { ...resolve(payload), text: JSON.stringify(payload), editedArgs };
  }
  if (reasonKey) return resolve({ approved: false, [reasonKey]: answer.text }, true);
  // A no that has words and no room for them is cancelled, so that the words can go as the call's result.
  const isPlainNo = question?.status === "declined" && !details && !(question.feedback && callId);
  return isPlainNo ? resolve(asked.isBoolean ? false : { approved: false }, true) : cancel();
}
