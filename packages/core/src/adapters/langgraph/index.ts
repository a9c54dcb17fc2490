export { langGraphAgent } from "./agent";
export { askUserTool } from "./ask-user";

export type { LangGraphAgentOptions } from "./agent";
