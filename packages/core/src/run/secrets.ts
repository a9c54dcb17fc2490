import { AskbackError } from "../errors";
import { randomId } from "../id";
import type { Ledger } from "../log/ledger";
import type { StoredSecret } from "../log/records";
import type { ClosedQuestion, QuestionSpec } from "../question/types";
import { Redactor } from "./redact";
import type { Runtime } from "./runtime";
import { seal, unseal } from "./seal";

const NO_KEY_WARNING =
  "askback: a secret was stored unencrypted, because there is no secretKey. Give one to createAgentServer or createChat.";
const warned = new WeakSet<Runtime>();

/** The secrets of one chat. Every value that leaves here is one that `redactor` knows. */
export class Secrets {
  readonly redactor = new Redactor();

  constructor(
    private readonly runtime: Runtime,
    private readonly log: { ledger: Ledger },
  ) {}

  /** The record for a value that a person has typed. */
  async toStored(questionId: string, field: string, value: string): Promise<StoredSecret> {
    const handle = `secret:${randomId()}`;
    const [newestKey] = this.runtime.secretKeys;
    if (newestKey) return { handle, questionId, field, sealed: await seal(value, handle, newestKey) };
    if (!warned.has(this.runtime)) console.warn(NO_KEY_WARNING);
    warned.add(this.runtime);
    return { handle, questionId, field, value };
  }

  async reveal(handle: string): Promise<string> {
    const stored = this.log.ledger.secrets.get(handle);
    if (!stored) {
      throw new AskbackError(
        "unknown_secret",
        "This chat has no secret with that handle. Ask the user for it in a field of type secret.",
      );
    }
    const value = await this.#open(stored);
    if (value !== undefined) return value;
    throw new AskbackError(
      "secret_key_missing",
      "This secret was stored under a key that secretKey no longer lists. Add that key to the list, or ask for the secret again.",
    );
  }

  /** A copy of the question for the code that asked it, with each secret in place of its mask. */
  async withValues(question: ClosedQuestion, asked?: QuestionSpec): Promise<ClosedQuestion> {
    const copy = structuredClone(asked ? this.redactor.unmaskAnswer(question, asked) : question);
    const handles = Object.entries(this.log.ledger.questions.get(question.id)?.handles ?? {});
    if (!handles.length || copy.kind !== "form" || copy.status !== "answered") return copy;
    for (const [field, handle] of handles)
      copy.answer = { ...copy.answer, [field]: await this.reveal(handle) };
    return copy;
  }

  /** The app may have kept a value from an earlier process, so a run must know them all before it starts. */
  async learnAll(): Promise<void> {
    for (const stored of [...this.log.ledger.secrets.values()]) await this.#open(stored);
  }

  async #open(stored: StoredSecret): Promise<string | undefined> {
    const value =
      "value" in stored ? stored.value : await unseal(stored.sealed, stored.handle, this.runtime.secretKeys);
    if (value)
      this.redactor.learn(
        value,
        `${stored.questionId}.${[...this.log.ledger.secrets.keys()].indexOf(stored.handle)}`,
      );
    return value;
  }
}
