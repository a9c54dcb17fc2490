import type { Issue, Json, Question } from "askback";
import type { ReactNode } from "react";
import { canonicalJson, isRecord } from "#core/json";
import { approvalLabels, type ApprovalLabels } from "../../labels/approval";
import type { CardState } from "../../lib/card-state";
import { useLabels } from "../../lib/settings";
import { Button, Issues } from "./controls";
import { Reason } from "./gate-parts";
import { Exact, JsonView, propertyOf, titleOf } from "./JsonView";
import { FOLD, Folded } from "./Receipt";

type Approval = Question<"approval">;

export const ALWAYS = { ok: true, answer: { remember: true } } as const;

/** Whether the editor is open. After a reload, only the draft tells. */
export const isEditing = (card: CardState) => card.mayAnswer && (card.editing ?? card.draft !== undefined);

/** The input with the edit that was approved, if any. An app's own store may keep `{ remember }` as the answer. */
export const finalInput = ({ answer, input }: Approval) =>
  answer?.input === undefined ? input : answer.input;

/** What exactly "Always allow" would allow. */
export function grantText(
  { agentPath, agentTitles, title, tool, remember }: Approval,
  labels: ApprovalLabels,
) {
  const scope = remember === true ? undefined : remember;
  return labels.grantText({ agent: (agentTitles ?? agentPath).join(" › "), tool: title || tool, scope });
}

interface ApprovalCallProps {
  card: CardState;
  question: Approval;
  /** The view of its diff, if it has one. */
  diff: ReactNode;
  /** The editor of its input, while that is open. */
  editor: ReactNode;
  /** Takes the place of the standard view of the input. */
  children?: ReactNode;
}

/** All that an open approval asks about: why, what would change, and the input, which may be edited. */
export function ApprovalCall({ card, question, diff, editor, children }: ApprovalCallProps) {
  const labels = useLabels(approvalLabels);
  const editing = isEditing(card);
  const input = children ?? <Input question={question} />;
  const toggleEditor = () =>
    card.edit({ editing: !editing, draft: undefined, draftText: "", draftWithoutSecrets: undefined });
  return (
    <>
      <Reason question={question} />
      {diff}
      <div data-askback="call">
        {diff && !children && !question.editable ? (
          // The diff says it better, and the input often holds the same text once more.
          <Folded summary={<ToolName question={question} />}>{input}</Folded>
        ) : (
          <>
            <div data-askback="call-header">
              <ToolName question={question} />
              {card.mayAnswer && question.editable && (
                <Button variant="quiet" data-size="small" onClick={toggleEditor}>
                  {editing ? labels.discardEdits : labels.edit}
                </Button>
              )}
            </div>
            {editor || input}
          </>
        )}
        {!editor && <Issues issues={card.issues.map(withinInput)} />}
      </div>
    </>
  );
}

/** An answer is `{ input }`, so the paths of its issues start one level above the fields. */
export const withinInput = (issue: Issue): Issue =>
  issue.path[0] === "input" ? { ...issue, path: issue.path.slice(1) } : issue;

function ToolName({ question: { title, tool } }: { question: Approval }) {
  return title ? (
    <span data-askback="tool" data-titled="" title={tool}>
      <Exact text={title} />
    </span>
  ) : (
    <code data-askback="tool" dir="ltr">
      {tool}
    </code>
  );
}

function Input({ question }: { question: Approval }) {
  const labels = useLabels(approvalLabels);
  const value = finalInput(question);
  if (canonicalJson(value) === "{}") return <p data-askback="hint">{labels.noInput}</p>;
  return <JsonView value={value} schema={question.inputSchema} />;
}

/** What a closed approval was about. A short input is in plain view, and so is whatever an edit changed. */
export function ApprovalRecord({ question, diff }: { question: Approval; diff: ReactNode }) {
  const { input } = question;
  const isEdited = finalInput(question) !== input;
  if (!isEdited && !diff && canonicalJson(input).length <= FOLD) return <Input question={question} />;
  return (
    <>
      {isEdited && <Edits before={input} after={finalInput(question)} schema={question.inputSchema} />}
      <Folded summary={<ToolName question={question} />}>
        {diff}
        <Input question={question} />
      </Folded>
    </>
  );
}

function Edits({ before, after, schema }: { before: Json; after: Json; schema: unknown }) {
  const labels = useLabels(approvalLabels);
  // An input that is no object has no keys to compare, so it counts as the one value of an unnamed key.
  const entriesOf = (input: Json) =>
    new Map(isRecord(before) && isRecord(after) ? Object.entries(input ?? {}) : [["", input]]);
  const [old, now] = [entriesOf(before), entriesOf(after)];
  const keys = [...new Set([...old.keys(), ...now.keys()])];
  const view = (value: Json | undefined, key: string) =>
    value === undefined ? "—" : <JsonView value={value} schema={propertyOf(schema, key)} level={1} />;
  return (
    <dl data-askback="values" data-edits="">
      {keys
        .filter((key) => canonicalJson(old.get(key)) !== canonicalJson(now.get(key)))
        .map((key) => (
          <div key={key} data-askback="entry">
            <dt data-askback="key">
              <Exact text={titleOf(schema, key)} />
            </dt>
            <dd data-askback="value">
              <del>{view(old.get(key), key)}</del> <span data-askback="hint">{labels.changedTo}</span>{" "}
              <ins>{view(now.get(key), key)}</ins>
            </dd>
          </div>
        ))}
    </dl>
  );
}
