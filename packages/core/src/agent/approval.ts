import { canonicalJson, isRecord, parseJson, toJson, type Json } from "../json";
import { checkPositive } from "../limits";
import type { Run } from "../log/ledger";
import { approvalPath } from "../log/runs";
import { toSpec } from "../question/input";
import { describeIssues, jsonSchemaOf, parseWith } from "../question/schema";
import type { Assignee, Question, QuestionSpec } from "../question/types";
import { askedAt, askRecorded } from "../run/recorded-ask";
import type { Scope } from "../run/scope";
import { refusalText } from "./turns";
import type { ApprovalOptions, Tool } from "./types";

/** What a tool's schema made of some JSON, and how that is shown. */
export interface Input {
  value: unknown;
  shown: Json;
}

export interface Proposal {
  name: string;
  tool: Tool;
  /** The model's arguments. */
  raw: string;
  input: Input;
}

type Verdict = { input: Input; asked: boolean; assignee?: Assignee } | { refusal: string };

const same = (a: unknown, b: unknown) => canonicalJson(a) === canonicalJson(b);

export async function readInput(
  scope: Scope,
  name: string,
  tool: Tool,
  text: string,
): Promise<Input | { fault: string }> {
  const parsed = await scope.attend(`the schema of "${name}"`, () => parseWith(tool.input, parseJson(text)));
  if (parsed.issues) return { fault: describeIssues(parsed.issues) };
  try {
    return { value: parsed.value, shown: toJson(parsed.value) ?? null };
  } catch {
    // A schema may make what JSON cannot hold, such as a bigint.
    return { value: parsed.value, shown: parseJson(text) ?? null };
  }
}

/** Gives the input that may run: the model's, or the person's edit of it. */
export async function approve(scope: Scope, call: string, proposal: Proposal): Promise<Verdict> {
  const { name, tool } = proposal;
  const path = approvalPath(call);
  const earlier = askedAt(scope.ledger, scope.run, path)?.question as Question<"approval"> | undefined;
  const input = earlier ? await steadyInput(scope, path, proposal, earlier.input) : proposal.input;
  const needed = await neededApproval(scope, tool, input);
  if (!earlier && !scope.step(call)?.starts && wasJustDeclined(scope.run, name, input.shown)) {
    return { refusal: "Not run: the user has just rejected this same call. Do not repeat it." };
  }
  // Once asked, the question stands, even if a deploy or a fault means that it would not be asked now.
  const options: ApprovalOptions | false =
    (needed === "threw" ? undefined : needed) || earlier || (needed && {});
  if (!options) return { input, asked: false };

  // An edit goes through the schema again, which would apply a transform such as `x * 100` twice.
  const editable = options.editable !== false && !!(await readUnchanged(scope, proposal, input.shown));
  const question = await askApproval(scope, path, { ...proposal, input }, { ...options, editable });
  if (question.status !== "answered") return { refusal: `Not run. ${refusalText(question)}` };
  if (!question.answer) return { input, asked: true, assignee: options.assignee };
  return approveEdit(scope, call, proposal, question.answer.input, options.assignee);
}

/** An edit is asked about again if it becomes someone else's to approve, or if the schema changes it. */
async function approveEdit(
  scope: Scope,
  call: string,
  proposal: Proposal,
  edit: Json,
  editor?: Assignee,
): Promise<Verdict> {
  const input = await readInput(scope, proposal.name, proposal.tool, JSON.stringify(edit));
  if ("fault" in input) return { refusal: `Not run: that input is not valid. ${input.fault}` };
  const path = `${call}/edit`;
  const needed = await neededApproval(scope, proposal.tool, input);
  const options = typeof needed === "object" ? needed : {};
  const assignee = options.assignee ?? editor;
  if (scope.step(path) || !same(assignee, editor) || !holds(input.shown, edit)) {
    const question = await askApproval(
      scope,
      path,
      { ...proposal, input },
      { ...options, assignee, editable: false },
    );
    if (question.status !== "answered") return { refusal: `Not run. ${refusalText(question)}` };
  }
  return { input, asked: true, assignee };
}

/** Whether all of `part` is in `whole`, which may also have keys that defaults filled in. */
function holds(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole) && Array.isArray(part)) {
    return whole.length === part.length && part.every((value, index) => holds(whole[index], value));
  }
  if (isRecord(whole) && isRecord(part))
    return Object.entries(part).every(([key, value]) => holds(whole[key], value));
  return whole === part;
}

function askApproval(scope: Scope, path: string, { name, tool, input }: Proposal, options: ApprovalOptions) {
  const { text, assignee, editable, timeoutMs = null } = options;
  checkPositive(`needsApproval.timeoutMs of "${name}"`, timeoutMs);
  const spec = toSpec({
    kind: "approval",
    text: text?.trim() || `Allow \`${name}\`?`,
    tool: name,
    input: input.shown,
    editable,
    assignee,
    inputSchema: editable ? jsonSchemaOf(tool.input) : undefined,
  }) as QuestionSpec<"approval">;
  return askRecorded(scope, path, spec, { timeoutMs });
}

async function neededApproval(
  scope: Scope,
  { needsApproval }: Tool,
  { value }: Input,
): Promise<ApprovalOptions | false | "threw"> {
  try {
    const needed =
      typeof needsApproval === "function"
        ? await scope.attend("needsApproval", () => needsApproval(value, scope.info))
        : (needsApproval ?? false);
    // Only a plain `false` lets a call through, so a function that forgets to return asks.
    return needed !== false && (typeof needed === "object" && needed ? needed : {});
  } catch {
    return "threw";
  }
}

/** The input, if the schema takes what was shown and gives the same back. */
async function readUnchanged(
  scope: Scope,
  { name, tool }: Proposal,
  shown: Json,
): Promise<Input | undefined> {
  const input = await readInput(scope, name, tool, JSON.stringify(shown));
  return "fault" in input || !same(input.shown, shown) ? undefined : input;
}

/**
 * A default such as a new id or the time differs on every pass, and would have the person asked for ever. Then
 * the input that they were shown is the one that runs, provided that the schema still takes it unchanged.
 */
async function steadyInput(scope: Scope, path: string, proposal: Proposal, shown: Json): Promise<Input> {
  const { name, tool, raw, input } = proposal;
  if (same(input.shown, shown)) return input;
  const again = await readInput(scope, name, tool, raw);
  const askedTwice = (scope.step(path)?.questions?.length ?? 0) > 1;
  if (!askedTwice && "shown" in again && same(again.shown, input.shown)) return input;
  return (await readUnchanged(scope, proposal, shown)) ?? input;
}

function wasJustDeclined(run: Run, tool: string, input: Json): boolean {
  return run.questions.some(
    ({ question, closedSeq = 0 }) =>
      closedSeq > run.messageSeq &&
      question.status === "declined" &&
      question.kind === "approval" &&
      question.tool === tool &&
      same(question.input, input),
  );
}
