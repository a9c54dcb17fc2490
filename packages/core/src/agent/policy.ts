import { hasPolicy, readApprovers, toApproverOptions, whyNobodyCanApprove } from "../question/approvers";
import type { Question } from "../question/types";
import type { Steps } from "../run/steps";
import type { ApprovalOptions, Tool } from "./types";

/** What a tool's `needsApproval` says about one input. */
export type ApprovalPolicy =
  | { type: "allow" }
  | { type: "ask"; options: ApprovalOptions }
  /** The rule threw, or named people who could never approve. So nobody knows who may say yes. */
  | { type: "failed" };

/** `earlier` is what was asked about this call before. A new ruling can ask for more than that, and never for less. */
export async function policyFor(
  steps: Steps,
  { needsApproval }: Tool,
  input: unknown,
  earlier?: Question<"approval">,
): Promise<ApprovalPolicy> {
  try {
    const ruling =
      typeof needsApproval === "function"
        ? await steps.callApp("needsApproval", () => needsApproval(input, steps.info))
        : (needsApproval ?? false);
    // Only a plain `false` lets a call through, so a rule that forgets to return asks.
    if (ruling === false) return { type: "allow" };
    const given = typeof ruling === "object" && ruling !== null ? ruling : {};
    const options = earlier ? noLaxerThan(earlier, given) : given;
    const unmeetable = whyNobodyCanApprove(readApprovers(options, "approval"), steps.info.userId ?? "");
    if (unmeetable) throw new TypeError(`The call was refused. ${unmeetable}`);
    return { type: "ask", options };
  } catch (error) {
    steps.report(error, "rule");
    return { type: "failed" };
  }
}

/** Neither an edit nor an older server's rule may hand the decision back to the requester, or to fewer people. */
function noLaxerThan(earlier: Question<"approval">, options: ApprovalOptions): ApprovalOptions {
  const before = toApproverOptions(earlier);
  const now = toApproverOptions(readApprovers(options, "approval"));
  return {
    ...options,
    assignee: now.assignee ?? before.assignee,
    approvals: Math.max(now.approvals, before.approvals),
    selfApproval: now.selfApproval && before.selfApproval,
  };
}

/** The options that ask a recorded question again as it was. */
export function optionsOf(question: Question<"approval">): ApprovalOptions {
  return { ...question, ...toApproverOptions(question) };
}

/** What "Always allow" would cover. It is never offered where the owner's yes alone is not what decides. */
export function rememberOffer(options: ApprovalOptions): true | string | undefined {
  const { remember } = options;
  if (hasPolicy(readApprovers(options, "approval"))) return undefined;
  // A blank string offers nothing: taken as `true`, it would cover more than the rule meant.
  if (typeof remember === "string") return remember.trim() ? remember : undefined;
  return remember === true ? true : undefined;
}
