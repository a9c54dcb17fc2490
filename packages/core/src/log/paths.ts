// Each step of a run is recorded under a path, such as /@draft/0/1. Paths are stored, so none may change.

/** One call to a model by the agent at `agent`. */
export const turnPath = (agent: string, turn: number) => `${agent}/${turn}`;

/** One of the tool calls that a model made in that turn. */
export const callPath = (turn: string, index: number) => `${turn}/${index}`;

/** One of the questions of an `ask_user` call. */
export const questionPath = (call: string, index: number) => `${call}/ask${index}`;

export const approvalPath = (call: string) => `${call}/approval`;

/** The second approval, which an edited input may need. */
export const editPath = (call: string) => `${call}/edit`;

/** The question whether to start an effect again, after it has started this many times. */
export function againPath(effect: string, starts: number, approver = 0): string {
  return approver === 0 ? `${effect}/again${starts}` : `${effect}/again${starts}.${approver}`;
}

/** The questions that a running tool asks itself. */
export const livePath = (call: string) => `${call}/live`;

/** In a run that follows up on a background approval: the call that it was about. */
export const BACKGROUND_CALL_PATH = "/background";

/** One turn of an external agent. */
export const externalTurnPath = (agent: string, turn: number) => `${agent}/turn${turn}`;

/** Whether a model's `ask_user` call asked the question at this path. */
export const isQuestionPath = (path: string) => /\/\d+\/ask\d+$/.test(path);

export const reasoningPath = (turn: string) => `${turn}/reasoning`;

/** Says that this agent was given only part of the runs before its own. */
export const trimmedPath = (agent: string) => `${agent}/trimmed`;

/** Says that this agent was given only part of its own turns in this run. */
export const shortenedPath = (agent: string) => `${agent}/shortened`;

export const checkpointPath = (agent: string) => `${agent}/checkpoint`;

/** A step under a key that someone else chose. The "@" keeps it apart from the paths above. */
export function keyedPath(parent: string, key: string): string {
  return `${parent}/@${key.replaceAll("%", "%25").replaceAll("/", "%2F")}`;
}

export const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/"));

export const isUnder = (path: string | undefined, parent: string) => path?.startsWith(`${parent}/`) ?? false;

/** The id of the item that shows a step. Being derived, it is the same on every replay. */
export const itemId = (runId: string, path: string) => runId + path;

/** The run that an item with this id would belong to. */
export function runIdIn(id: string): string | undefined {
  const separator = id.search(/[/:]/);
  return separator > 0 ? id.slice(0, separator) : undefined;
}
