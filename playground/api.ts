export const API = "/api/agent";

/** How many items a chat opens with. Hooks share a connection only if each asks for the same number. */
export const RECENT = 100;

/** The playground has no sign-in: this header says which manager one is. An app checks a session instead. */
export const MANAGER_HEADER = "x-playground-manager";

/** A large refund goes to `managers`, and escalates to `leadership`. Each has the two people that it takes. */
export const MANAGERS = [
  { name: "Support manager", groups: ["managers"] },
  { name: "Finance manager", groups: ["managers", "leadership"] },
  { name: "Director", groups: ["leadership"] },
];

/** `crypto.randomUUID` is absent on a page that is served over plain HTTP. */
export const newChatId = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
