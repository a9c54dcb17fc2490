// askback's own words in a question. A translation replaces these, and never what an app wrote.

export const DEFAULT_REVIEW_TITLE = "Review";

export const INTERRUPTED_TEXT =
  "This was interrupted: it may have happened, or may still be running. Run it again?";

/** It names the tool and not its title, so that a new title does not make it another question. */
export function defaultApprovalText({ tool }: { tool: string }): string {
  return `Allow \`${tool}\`?`;
}
