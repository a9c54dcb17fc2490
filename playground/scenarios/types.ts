import type { Agent, Model, ModelRequest } from "askback";
import type { ScriptedReply } from "askback/testing";

/** What a scripted model replies. It keeps no state, so one script serves every chat and outlives a restart. */
export type Script = (request: ModelRequest) => ScriptedReply;

/** Gives an agent its model: one that plays the script, or a real one that has no use for it. */
export type ModelFor = (script: Script) => Model;

export interface ScenarioSettings {
  /** How long a large refund waits for the managers before it moves on. @default two minutes */
  escalateAfterMs?: number;
}

export type Scenario = (modelFor: ModelFor, settings?: ScenarioSettings) => Agent;
