import type { ClosedQuestion } from "../../question/types";
import { asPlainText } from "../plain-text";

export interface PermissionRequest {
  kind: string;
  toolCallId?: string;
  toolName?: string;
  intention?: string;
}

export type Permission =
  | { kind: "approve-once" }
  | { kind: "reject"; feedback?: string }
  | { kind: "user-not-available" }
  | { kind: "no-result" };

/** Says nothing about what would be done. Every other field is shown, also those of kinds still to come. */
const BOOKKEEPING = new Set([
  "kind",
  "toolCallId",
  "toolName",
  "intention",
  "canOfferSessionApproval",
  "managedApprovalRequired",
  "skipPermission",
  "commands",
  "commandSegments",
]);

const ACTIONS: Record<string, string> = {
  shell: "run this command",
  write: "change this file",
  read: "read this path",
  url: "open this address",
};

export function approvalOf(request: PermissionRequest) {
  const { kind, toolName = kind, intention } = request;
  const action = Object.hasOwn(ACTIONS, kind) ? ACTIONS[kind] : `use ${toolName}`;
  const paragraphs = [`Allow Copilot to ${action}?`, intention].filter(Boolean);
  const shownFields = Object.entries(request).filter(
    ([name, value]) => !BOOKKEEPING.has(name) && !isEmptyList(value),
  );
  return {
    kind: "approval" as const,
    text: asPlainText(paragraphs.join("\n\n")),
    tool: toolName,
    input: Object.fromEntries(shownFields),
    // Copilot takes a yes or a no, and would run the original whatever was edited.
    editable: false,
  };
}

export function permissionOf({ status, feedback }: ClosedQuestion): Permission {
  if (status === "answered") return { kind: "approve-once" };
  if (status === "declined" || status === "superseded") return { kind: "reject", feedback };
  return { kind: "user-not-available" };
}

function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0;
}
