import type { Channel, ChannelEvent, ChannelUpdate } from "askback/server";

export interface AuditEntry {
  /** The same on every attempt. Make it the primary key, and ignore an entry that is already there. */
  id: string;
  questionId: string;
  /** `opened`, `vote`, `reminder`, `escalation`, or the status with which it closed. */
  what: string;
  at?: number;
  /** The id of whoever did it. Absent when nobody did, as for a deadline. */
  by?: string;
  detail?: unknown;
}

function entryOf(event: ChannelEvent | ChannelUpdate): Omit<AuditEntry, "id" | "questionId"> {
  const { question } = event;
  switch (event.type) {
    case "opened": {
      const call = question.kind === "approval" ? { tool: question.tool, input: question.input } : {};
      return {
        what: "opened",
        at: question.askedAt,
        by: event.userId,
        detail: { text: question.text, ...call },
      };
    }
    case "vote":
      return { what: "vote", at: event.voter?.at, by: event.voter?.id };
    case "reminder":
      return { what: "reminder", at: question.remindedAt };
    case "escalation":
      return { what: "escalation", at: question.escalatedAt, detail: { to: question.assignee } };
    case "closed": {
      // For an approval, `answer` holds the input if the approver edited it.
      const detail = { answer: question.answer, feedback: question.feedback };
      return { what: question.status, at: question.closedAt, by: question.closedBy, detail };
    }
  }
}

/** If `append` rejects, the entry is offered again, also after a restart. */
export function auditTrail(append: (entry: AuditEntry) => Promise<void>): Channel {
  const record = (event: ChannelEvent | ChannelUpdate) =>
    append({ id: event.id, questionId: event.question.id, ...entryOf(event) });
  return { name: "audit", deliver: record, update: record };
}
