import type { AnswerResult } from "../question/types";

export const NOW_HEADER = "askback-now";
export const SEQ_HEADER = "askback-seq";

const REFUSED = { closed: 409, unknown: 404, invalid: 422, forbidden: 403 } as const;

/** The HTTP status of a decision, on every route that takes one. */
export const statusOf = (result: AnswerResult) => (result.ok ? 200 : REFUSED[result.reason]);
