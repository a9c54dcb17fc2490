import { MALFORMED, NOT_RUN } from "../log/shapes";

/** Why a call does not run, as the model is told it. */
export interface Refusal {
  code: typeof NOT_RUN | typeof MALFORMED;
  message: string;
}

export const notRun = (message: string): Refusal => ({ code: NOT_RUN, message });
export const malformed = (message: string): Refusal => ({ code: MALFORMED, message });
