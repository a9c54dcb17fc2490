import { isRecord, isSameJson, type Json } from "../json";
import { checkPositive } from "../limits";
import { approvalPath, editPath } from "../log/paths";
import type { ToolItem } from "../protocol/types";
import { defaultApprovalText } from "../question/default-text";
import { toSpec } from "../question/input";
import { jsonSchemaOf } from "../question/schema";
import type { Assignee, Question, QuestionSpec } from "../question/types";
import { refusalText } from "../run/history/sentences";
import type { Steps } from "../run/steps";
import { policyFor } from "./policy";
import { readInput, type Input, type NamedTool } from "./tool-input";
import type { ApprovalOptions } from "./types";

const JUST_REJECTED = "Not run: the user has just rejected this same call. Do not repeat it.";
const RULE_FAILED = "Not run: the rule that decides who must approve this call failed. Tell the user.";

/** A call that a model wants to make. */
export interface Proposal extends NamedTool {
  path: string;
  /** The path of the turn that made it. */
  batch: string;
  /** The model's arguments. */
  args: Json;
  input: Input;
}

export type Verdict =
  /** `input` is the model's, or the person's edit of it. */
  | { type: "run"; input: Input; wasAsked: boolean; assignee?: Assignee; grant?: ToolItem["grant"] }
  | { type: "refuse"; reason: string };

const refuse = (reason: string): Verdict => ({ type: "refuse", reason });

/** Decides whether a call may run, and asks where its tool says so. */
export async function approve(steps: Steps, proposal: Proposal): Promise<Verdict> {
  const { path, name, tool } = proposal;
  const recorded = approvalAt(steps, approvalPath(path));
  const input = recorded ? await steadyInput(steps, proposal, recorded.input) : proposal.input;
  const isNew = !recorded && !steps.recorded(path)?.starts;
  if (isNew && wasJustRejected(steps, name, input.shown)) return refuse(JUST_REJECTED);

  const policy = await policyFor(steps, tool, input.value);
  switch (policy.type) {
    case "ask": {
      const grant = recorded ? undefined : await grantFor(steps, name, policy.options);
      if (grant) return { type: "run", input, wasAsked: false, grant };
      return askFirst(steps, { ...proposal, input }, policy.options);
    }
    case "allow":
      // Once asked, the question stands, even if a deploy means that it would not be asked now.
      return recorded
        ? askFirst(steps, { ...proposal, input }, recorded)
        : { type: "run", input, wasAsked: false };
    case "failed":
      return isAbout(recorded, input)
        ? askFirst(steps, { ...proposal, input }, recorded)
        : refuse(RULE_FAILED);
  }
}

/** What "Always allow" would cover. It is never offered where someone other than the owner must say yes. */
function rememberOffer({ remember, assignee }: ApprovalOptions): true | string | undefined {
  if (assignee) return undefined;
  // A blank string offers nothing: taken as `true`, it would cover more than the rule meant.
  if (typeof remember === "string") return remember.trim() ? remember : undefined;
  return remember === true ? true : undefined;
}

async function grantFor(steps: Steps, tool: string, options: ApprovalOptions) {
  const offer = rememberOffer(options);
  if (offer === undefined || steps.run.unattended) return undefined;
  return steps.findGrant(tool, offer === true ? undefined : offer);
}

async function askFirst(steps: Steps, proposal: Proposal, options: ApprovalOptions): Promise<Verdict> {
  const { path, input, batch } = proposal;
  // An edit goes through the schema again, which would apply a transform such as `x * 100` twice.
  const editable =
    options.editable !== false && (await readUnchanged(steps, proposal, input.shown)) !== undefined;
  const question = await ask(steps, approvalPath(path), proposal, { ...options, editable }, batch);
  if (question.status !== "answered") return refuse(`Not run. ${refusalText(question)}`);
  if (question.answer) return approveEdit(steps, proposal, question.answer.input, options.assignee);
  return { type: "run", input, wasAsked: true, assignee: options.assignee };
}

/** An edit is asked about again if it becomes someone else's to approve, or if the schema changes it. */
async function approveEdit(
  steps: Steps,
  proposal: Proposal,
  edit: Json,
  editor?: Assignee,
): Promise<Verdict> {
  const input = await readInput(steps, proposal, edit);
  if ("fault" in input) return refuse(`Not run: that input is not valid. ${input.fault}`);
  const path = editPath(proposal.path);
  const recorded = approvalAt(steps, path);

  let options: ApprovalOptions;
  const policy = await policyFor(steps, proposal.tool, input.value);
  switch (policy.type) {
    case "ask":
      options = policy.options;
      break;
    case "allow":
      options = recorded ?? {};
      break;
    case "failed":
      if (!isAbout(recorded, input)) return refuse(RULE_FAILED);
      options = recorded;
      break;
  }

  const assignee = options.assignee ?? editor;
  if (recorded || !isSameJson(assignee, editor) || !contains(input.shown, edit)) {
    const question = await ask(
      steps,
      path,
      { ...proposal, input },
      { ...options, assignee, editable: false, remember: false },
    );
    if (question.status !== "answered") return refuse(`Not run. ${refusalText(question)}`);
  }
  return { type: "run", input, wasAsked: true, assignee };
}

function approvalAt(steps: Steps, path: string): Question<"approval"> | undefined {
  const question = steps.questionAt(path);
  return question?.kind === "approval" ? question : undefined;
}

/** A recorded question says who may approve the input that it shows, and no other. */
function isAbout(question: Question<"approval"> | undefined, input: Input): question is Question<"approval"> {
  return question !== undefined && isSameJson(question.input, input.shown);
}

function ask(steps: Steps, path: string, proposal: Proposal, options: ApprovalOptions, batch?: string) {
  const { name, tool, input } = proposal;
  const { text, assignee, editable, tone, approveLabel, reason, diff, meta, timeoutMs = null } = options;
  checkPositive(`needsApproval.timeoutMs of "${name}"`, timeoutMs);
  const spec = toSpec({
    kind: "approval",
    text: text?.trim() || defaultApprovalText({ tool: name }),
    tool: name,
    title: tool.title,
    input: input.shown,
    inputSchema: jsonSchemaOf(tool.input),
    assignee,
    editable,
    tone,
    approveLabel,
    reason,
    diff,
    meta,
  }) as QuestionSpec<"approval">;
  const remember = rememberOffer(options);
  return steps.ask(path, remember ? { ...spec, remember } : spec, { timeoutMs, batch });
}

/** Whether all of `part` is in `whole`, which may also have keys that defaults filled in. */
function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole) && Array.isArray(part)) {
    return whole.length === part.length && part.every((value, index) => contains(whole[index], value));
  }
  if (isRecord(whole) && isRecord(part)) {
    return Object.entries(part).every(([key, value]) => contains(whole[key], value));
  }
  return whole === part;
}

/** The input, if the schema takes what was shown and gives the same back. */
async function readUnchanged(steps: Steps, tool: NamedTool, shown: Json): Promise<Input | undefined> {
  const input = await readInput(steps, tool, shown);
  return "fault" in input || !isSameJson(input.shown, shown) ? undefined : input;
}

/**
 * A default such as a new id or the time differs on every replay, and would have the person asked for ever. Then
 * the input that they were shown is the one that runs, provided that the schema still takes it unchanged.
 */
async function steadyInput(steps: Steps, proposal: Proposal, shown: Json): Promise<Input> {
  const { path, args, input } = proposal;
  if (isSameJson(input.shown, shown)) return input;
  const again = await readInput(steps, proposal, args);
  const isSteady = "shown" in again && isSameJson(again.shown, input.shown);
  const wasAskedTwice = (steps.recorded(approvalPath(path))?.questions?.length ?? 0) > 1;
  // A steady difference means that a deploy changed the schema, and that is worth asking about once.
  if (isSteady && !wasAskedTwice) return input;
  return (await readUnchanged(steps, proposal, shown)) ?? input;
}

/** Whether the person has rejected this same call since they last wrote. */
function wasJustRejected({ run }: Steps, tool: string, input: Json): boolean {
  return run.questions.some(
    ({ question, closedSeq = 0 }) =>
      closedSeq > run.messageSeq &&
      question.status === "declined" &&
      question.kind === "approval" &&
      question.tool === tool &&
      isSameJson(question.input, input),
  );
}
