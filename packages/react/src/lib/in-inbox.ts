import { createContext } from "react";

/** True around the cards of an inbox, each of which this reader could answer when it was listed. */
export const InInbox = createContext(false);
