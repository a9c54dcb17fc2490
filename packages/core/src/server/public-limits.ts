import type { ServerLimits as AllLimits } from "./options";

/** The limits of the first release. Those that came later are optional, since an app may have written them all out. */
type FirstLimit =
  | "leaseMs"
  | "closeMs"
  | "choices"
  | "fields"
  | "queuedMessages"
  | "tickMs"
  | "bodyBytes"
  | "idLength"
  | "depth"
  | "requestsPerMinute"
  | "streamsPerUser";

export interface ServerLimits extends Pick<AllLimits, FirstLimit>, Partial<Omit<AllLimits, FirstLimit>> {}
