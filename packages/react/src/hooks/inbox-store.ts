import { connectInbox } from "#core/client/inbox";
import { fixedHeaders, latestCredentials, type Credentials } from "./shared-chats";

export type { InboxState } from "#core/client/inbox";

/** An inbox whose credentials each render may replace. Other headers may be another person's. */
export function createInbox(api: string) {
  let credentials: Credentials = {};
  const options = { api, ...latestCredentials(() => credentials) };
  return {
    ...connectInbox(options, () => fixedHeaders(credentials)),
    setCredentials(next: Credentials) {
      credentials = next;
    },
  };
}
