export { toNodeListener } from "./node";
export { createAgentServer } from "./server";

export type { Channel, ChannelContext, ChannelEvent, ChannelUpdate } from "../channels/types";
export type { ServerLimits } from "./public-limits";
export type { ServerOptions } from "./options";
export type { AgentServer } from "./server";
