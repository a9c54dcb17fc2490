import type { run, RunState } from "@openai/agents";

/** Any agent that the SDK can run, whatever its context and output. */
export type SdkAgent = Parameters<typeof run>[0];

export type SdkState = RunState<unknown, SdkAgent>;
