import type { ClosedQuestion } from "../../../question/types";
import { MAY_HAVE_HAPPENED, refusalText } from "../../../run/history/sentences";
import { isAskUser, isOpen, isToolPart, type ToolPart, type UiMessage } from "./parts";
import { questionsIn, readCall, toOutput, type Held, type Outcome } from "./questions";

/** Gives each open call a result, since the AI SDK refuses a message that follows a call without one. */
export function supersede<Message extends UiMessage>(
  messages: Message[],
  typed: string,
  held: Held,
): Message[] {
  const outcome: Outcome = { status: "superseded", feedback: typed };
  const reason = refusalText(outcome as ClosedQuestion);

  function close(part: ToolPart, message: Message): ToolPart {
    const { approval } = part;
    if (approval?.approved === false) return { ...part, state: "output-denied" };
    if (approval && !mayHaveRun(part, message)) {
      return { ...part, state: "output-denied", approval: { ...approval, approved: false, reason } };
    }
    if (approval || !isAskUser(part)) return { ...part, state: "output-error", errorText: MAY_HAVE_HAPPENED };

    const read = readCall(part);
    if ("error" in read) return { ...part, state: "output-error", errorText: read.error };
    const questions = questionsIn(part, message, true, held).map((question) =>
      question.status === "pending" ? ({ ...question, ...outcome } as ClosedQuestion) : question,
    );
    return { ...part, state: "output-available", output: toOutput(questions) };
  }

  return messages.map((message) => {
    if (!message.parts.filter(isToolPart).some(lacksResult)) return message;
    const parts = message.parts.map((part) =>
      isToolPart(part) && lacksResult(part) ? close(part, message) : part,
    );
    return { ...message, parts };
  });
}

const lacksResult = (part: ToolPart) => isOpen(part) || part.state === "approval-responded";

/** A yes goes to the route when nothing else is open. From then on, the model must not be told that nothing ran. */
function mayHaveRun({ approval }: ToolPart, { parts }: UiMessage): boolean {
  if (approval?.approved !== true) return false;
  const waitsForPerson = (part: ToolPart) => isOpen(part) && (isAskUser(part) || part.approval !== undefined);
  return approval.isAutomatic === true || !parts.filter(isToolPart).some(waitsForPerson);
}
