import { AskbackError } from "../errors";
import type { Session } from "../host/session";
import { isSameJson } from "../json";
import { checkPositive } from "../limits";
import { openQuestion } from "../log/questions";
import { isQuestionChat, QUESTION_CHAT } from "../log/reserved";
import { findQuestion } from "../protocol/reducer";
import type { ChatKey } from "../protocol/types";
import { whyNobodyCanApprove } from "../question/approvers";
import { optionsOf } from "../question/fields";
import { toSpec } from "../question/input";
import { isGate } from "../question/kinds";
import { secretFieldsOf } from "../question/secrets";
import type { Question, QuestionInput, QuestionSpec } from "../question/types";
import { isText } from "../question/values";
import { checkId, toHex } from "./input";
import type { ServerLimits } from "./options";

// A question with no agent and no process behind it. Each has a chat of its own, whose id follows from its key, so
// the store lets only one of several racing requests open it.

export interface OpenQuestionOptions<Input extends QuestionInput = QuestionInput> {
  /** Who asks. Without an `assignee`, they are also who answers. */
  userId: string;
  /** Their name, for `requestedBy`. */
  name?: string;
  /** The same user and key give the same question again. */
  key: string;
  question: Input;
  /** No deadline unless given. */
  timeoutMs?: number | null;
}

/** A request that has been checked. */
export interface Asking {
  chat: ChatKey;
  spec: QuestionSpec;
  name?: string;
  timeoutMs: number | null;
}

/** For the app's own code. Throws a TypeError for what cannot be asked. */
export async function readAsking(options: OpenQuestionOptions, limits: ServerLimits): Promise<Asking> {
  const { userId, name, key, question, timeoutMs = null } = options;
  if (!isText(userId) || !isText(key)) {
    throw new TypeError("A question needs a userId and a key that are not blank, so nothing was asked.");
  }
  checkId(key, limits);
  checkPositive("timeoutMs", timeoutMs);
  const spec = toSpec(question);
  checkSize(spec, limits);
  checkApprovers(spec, userId);
  return { chat: { userId, chatId: await chatIdFor(key) }, spec, name, timeoutMs };
}

/** For `POST /questions`, whose caller is not the app's own code. */
export async function readAskingOverHttp(
  options: OpenQuestionOptions,
  limits: ServerLimits,
): Promise<Asking> {
  try {
    const asking = await readAsking(options, limits);
    const { spec } = asking;
    if (secretFieldsOf(spec).length > 0) {
      throw new TypeError("A secret reaches only code on the server. Ask for it with server.openQuestion.");
    }
    if (!isGate(spec)) return asking;
    if (!spec.assignee) {
      throw new TypeError(`This ${spec.kind} needs an assignee, since whoever asks may not approve it.`);
    }
    spec.selfApproval = false;
    checkApprovers(spec, options.userId);
    return asking;
  } catch (error) {
    throw error instanceof TypeError ? new AskbackError("bad_request", error.message) : error;
  }
}

function checkApprovers(spec: QuestionSpec, userId: string): void {
  const fault = whyNobodyCanApprove(spec, userId);
  if (fault) throw new TypeError(fault);
}

function checkSize(spec: QuestionSpec, limits: ServerLimits): void {
  const check = (limit: "choices" | "fields", count: number) => {
    if (count <= limits[limit]) return;
    const message = `The question has more than ${limits[limit]} ${limit} (limits.${limit}), so nothing was asked.`;
    throw new AskbackError("too_large", message);
  };
  if (spec.kind === "ask") check("choices", spec.choices.length);
  if (spec.kind !== "form") return;
  const fields = Object.values(spec.schema.properties);
  check("fields", fields.length);
  for (const field of fields) check("choices", optionsOf(field)?.length ?? 0);
}

/** A hash, because an assignee sees the chat's id, and the key is not theirs to read. */
async function chatIdFor(key: string): Promise<string> {
  // As JSON, which keeps lone surrogates apart.
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(key)));
  return QUESTION_CHAT + toHex(new Uint8Array(hash));
}

/** Opens the question, or finds the one that its key has opened before. */
export async function openOnce(session: Session, { spec, name, timeoutMs }: Asking) {
  return session.act((tx) => {
    const [known] = tx.ledger.questions.values();
    if (!known) {
      const id = openQuestion(tx, spec, { agentPath: [], timeoutMs, requesterName: name });
      return { question: findQuestion(tx.state, id) as Question, isNew: true };
    }
    if (isSameJson(specOf(known.asked), spec)) return { question: known.question, isNew: false };
    throw new AskbackError(
      "key_reused",
      "This key was used for another question, so nothing was asked. Use a new key.",
    );
  });
}

function specOf({ id, agentPath, askedAt, expiresAt, requestedBy, status, ...spec }: Question): object {
  return spec;
}

/** A copy for the app's own code. It has the values of secret fields only where that code is who asked. */
export async function forAskingCode(session: Session, question: Question): Promise<Question> {
  const mayHaveSecrets = question.status !== "pending" && isQuestionChat(session.log.key);
  return mayHaveSecrets ? session.secrets.withValues(question) : structuredClone(question);
}
