import type { Steps } from "../run/steps";
import type { ApprovalOptions, Tool } from "./types";

/** What a tool's `needsApproval` says about one input. */
export type ApprovalPolicy =
  | { type: "allow" }
  | { type: "ask"; options: ApprovalOptions }
  /** The rule threw, so nobody knows who may say yes. */
  | { type: "failed" };

export async function policyFor(
  steps: Steps,
  { needsApproval = false }: Tool,
  input: unknown,
): Promise<ApprovalPolicy> {
  if (typeof needsApproval !== "function") return toPolicy(needsApproval ?? false);
  try {
    return toPolicy(await steps.callApp("needsApproval", () => needsApproval(input, steps.info)));
  } catch (error) {
    steps.report(error, "rule");
    return { type: "failed" };
  }
}

/** Only a plain `false` lets a call through, so a rule that forgets to return asks. */
function toPolicy(ruling: boolean | ApprovalOptions | undefined): ApprovalPolicy {
  if (ruling === false) return { type: "allow" };
  return { type: "ask", options: typeof ruling === "object" && ruling !== null ? ruling : {} };
}
