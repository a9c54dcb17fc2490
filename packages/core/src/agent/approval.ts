import { isRecord, isSameJson, type Json } from "../json";
import { checkPositive } from "../limits";
import { approvalPath, editPath } from "../log/paths";
import type { Call } from "../log/shapes";
import { isBackground } from "../protocol/access";
import type { ToolItem } from "../protocol/types";
import { approversOf, policyOf, readApprovers, toApproverOptions } from "../question/approvers";
import { defaultApprovalText } from "../question/default-text";
import { toSpec } from "../question/input";
import { jsonSchemaOf } from "../question/schema";
import type { Approvers, ClosedQuestion, Question, QuestionSpec } from "../question/types";
import { refusalText } from "../run/history/sentences";
import type { Steps } from "../run/steps";
import { optionsOf, policyFor, rememberOffer } from "./policy";
import { readInput, tryInput, type Input, type NamedTool } from "./tool-input";
import type { ApprovalOptions } from "./types";

const JUST_REJECTED = "Not run: the user has just rejected this same call. Do not repeat it.";
const RULE_FAILED = "Not run: the rule that decides who must approve this call failed. Tell the user.";

/** A call that a model wants to make. */
export interface Proposal extends NamedTool {
  path: string;
  /** The path of the turn that made it. */
  batch: string;
  call: Call;
  callId: string;
  /** The model's arguments. */
  args: Json;
  input: Input;
}

export interface Permission {
  type: "run";
  /** The model's, or the person's edit of it. */
  input: Input;
  approvedBy: string[];
  /** Who was asked. Absent when nobody was. */
  approvers?: Approvers;
  grant?: ToolItem["grant"];
}

export type Verdict =
  | Permission
  | { type: "refuse"; reason: string }
  /** It waits in the background, and the model has been told so. */
  | { type: "later" };

const refuse = (reason: string): Verdict => ({ type: "refuse", reason });

/** Decides whether a call may run, and asks where its tool says so. */
export async function approve(steps: Steps, proposed: Proposal): Promise<Verdict> {
  const { path, name, tool } = proposed;
  const recorded = approvalAt(steps, approvalPath(path));
  const input = recorded ? await steadyInput(steps, proposed, recorded.input) : proposed.input;
  const proposal = { ...proposed, input };
  const isNew = !recorded && !steps.recorded(path)?.starts;
  if (isNew && wasJustRejected(steps, name, input.shown)) return refuse(JUST_REJECTED);

  const policy = await policyFor(steps, tool, input.value, recorded);
  switch (policy.type) {
    case "ask": {
      const granted = recorded ? undefined : await passByGrant(steps, proposal, policy.options);
      return granted ?? askFirst(steps, proposal, policy.options);
    }
    case "allow":
      // Once asked, the question stands, even if a deploy means that it would not be asked now.
      return recorded
        ? askFirst(steps, proposal, optionsOf(recorded))
        : { type: "run", input, approvedBy: [] };
    case "failed":
      return isAbout(recorded, input) ? askFirst(steps, proposal, optionsOf(recorded)) : refuse(RULE_FAILED);
  }
}

async function passByGrant(
  steps: Steps,
  { name, input }: Proposal,
  options: ApprovalOptions,
): Promise<Permission | undefined> {
  const offer = rememberOffer(options);
  if (offer === undefined || steps.run.unattended) return undefined;
  const grant = await steps.findGrant(name, offer === true ? undefined : offer);
  const { userId } = steps.info;
  return grant && { type: "run", input, grant, approvedBy: userId ? [userId] : [] };
}

async function askFirst(steps: Steps, proposal: Proposal, options: ApprovalOptions): Promise<Verdict> {
  const path = approvalPath(proposal.path);
  // An edit goes through the schema again, which would apply a transform such as `x * 100` twice.
  const editable =
    options.editable !== false && (await readUnchanged(steps, proposal, proposal.input.shown)) !== undefined;
  const question = await ask(steps, path, proposal, { ...options, editable }, proposal.batch);
  if (question?.answer) return approveEdit(steps, proposal, question);
  return verdictOf(steps, path, question, proposal.input);
}

/** An edit is asked about anew if it changes who must approve, or if the schema changes it. */
async function approveEdit(
  steps: Steps,
  proposal: Proposal,
  edited: ClosedQuestion<"approval">,
): Promise<Verdict> {
  const edit = edited.answer?.input ?? null;
  const input = await readInput(steps, proposal, edit);
  if ("fault" in input) return refuse(`Not run: that input is not valid. ${input.fault}`);
  const path = editPath(proposal.path);
  const recorded = approvalAt(steps, path);
  const first = approvalAt(steps, approvalPath(proposal.path)) ?? edited;

  let options: ApprovalOptions;
  const policy = await policyFor(steps, proposal.tool, input.value, recorded ?? first);
  switch (policy.type) {
    case "ask":
      options = policy.options;
      break;
    case "allow":
      options = recorded
        ? optionsOf(recorded)
        : { ...toApproverOptions(first), background: first.background };
      break;
    case "failed":
      if (!isAbout(recorded, input)) return refuse(RULE_FAILED);
      options = optionsOf(recorded);
      break;
  }

  const isSamePolicy = isSameJson(policyOf(readApprovers(options, "approval")), policyOf(first));
  // Whoever it escalated to may approve only what would have escalated to them too.
  const isStillTheirs = edited.escalatedAt === undefined || isSameJson(options.escalate?.to, edited.assignee);
  if (!recorded && isSamePolicy && isStillTheirs && contains(input.shown, edit)) {
    return verdictOf(steps, approvalPath(proposal.path), edited, input);
  }
  const question = await ask(
    steps,
    path,
    { ...proposal, input },
    { ...options, editable: false, remember: false },
  );
  return verdictOf(steps, path, question, input);
}

function verdictOf(steps: Steps, path: string, question: ClosedQuestion | undefined, input: Input): Verdict {
  if (!question) return { type: "later" };
  if (question.status !== "answered") return refuse(`Not run. ${refusalText(question)}`);
  const { approvals, closedBy } = question;
  const approvedBy = approvals?.by.map(({ id }) => id) ?? (closedBy ? [closedBy] : []);
  return { type: "run", input, approvedBy, approvers: approversOf(steps.questionAt(path) ?? question) };
}

function approvalAt(steps: Steps, path: string): Question<"approval"> | undefined {
  const question = steps.questionAt(path);
  return question?.kind === "approval" ? question : undefined;
}

/** A recorded question says who may approve the input that it shows, and no other. */
function isAbout(question: Question<"approval"> | undefined, input: Input): question is Question<"approval"> {
  return question !== undefined && isSameJson(question.input, input.shown);
}

/** `undefined` when it waits in the background. */
async function ask(steps: Steps, path: string, proposal: Proposal, options: ApprovalOptions, batch?: string) {
  const { name, tool, input, call, callId } = proposal;
  const { text, remember, background, timeoutMs = null, ...shown } = options;
  checkPositive(`needsApproval.timeoutMs of "${name}"`, timeoutMs);
  const spec = toSpec({
    ...shown,
    kind: "approval",
    text: text?.trim() || defaultApprovalText({ tool: name }),
    tool: name,
    title: tool.title,
    input: input.shown,
    inputSchema: jsonSchemaOf(tool.input),
  }) as QuestionSpec<"approval">;
  spec.remember = rememberOffer(options);
  if (!background) return steps.ask(path, spec, { timeoutMs, batch });
  const question = await steps.askInBackground(path, spec, { timeoutMs, batch, call, callId });
  return question as ClosedQuestion<"approval"> | undefined;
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
  const input = await tryInput(steps, tool, shown);
  return "fault" in input || !isSameJson(input.shown, shown) ? undefined : input;
}

/**
 * A default such as a new id or the time differs on every replay, and would have the person asked for ever. Then
 * the input that they were shown is the one that runs, provided that the schema still takes it unchanged.
 */
async function steadyInput(steps: Steps, proposal: Proposal, shown: Json): Promise<Input> {
  const { path, args, input } = proposal;
  if (isSameJson(input.shown, shown)) return input;
  const again = await tryInput(steps, proposal, args);
  const isSteady = "shown" in again && isSameJson(again.shown, input.shown);
  const wasAskedTwice = (steps.recorded(approvalPath(path))?.questions?.length ?? 0) > 1;
  // A steady difference means that a deploy changed the schema, and that is worth asking about once.
  if (isSteady && !wasAskedTwice) return input;
  return (await readUnchanged(steps, proposal, shown)) ?? input;
}

/** Whether the person has rejected or withdrawn this same call since they last wrote. */
function wasJustRejected({ run }: Steps, tool: string, input: Json): boolean {
  return run.questions.some(
    ({ question, closedSeq = 0 }) =>
      closedSeq > run.messageSeq &&
      isRejection(question) &&
      question.kind === "approval" &&
      question.tool === tool &&
      isSameJson(question.input, input),
  );
}

/** A background approval that expired counts too: each try gets a run of its own, so no budget would end them. */
function isRejection(question: Question): boolean {
  const hasExpired = question.status === "timed_out" && isBackground(question);
  return question.status === "declined" || question.withdrawn === true || hasExpired;
}
