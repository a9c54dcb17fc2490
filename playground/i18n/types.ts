import type { ChatState, QuestionStatus } from "askback";
import type { Labels } from "askback/react";
import type { ScenarioName } from "../scenarios/catalog";

/** The playground's own words. Those of the cards and the panel are askback's `Labels`. */
export interface PageText {
  playground: string;
  menu: string;
  skipToChat: string;
  newChat: string;
  assistant: string;
  agents: string;
  workflows: string;
  withUseChat: string;
  earlierChats: string;
  noChats: string;
  moreChats: string;
  deleteChat: (title: string) => string;
  renameChat: (title: string) => string;
  chatTitle: string;
  deleteForGood: string;
  keepChat: string;
  invoiceColumns: [number: string, customer: string, daysLate: string, amount: string];
  requestFailed: string;
  welcome: string;
  welcomeHint: string;
  scripted: string;
  scriptedHint: string;
  realModel: string;
  showQuestions: string;
  inline: string;
  modal: string;
  language: string;
  voice: string;
  noVoice: string;
  stateMachine: string;
  noQuestion: string;
  chatStatus: string;
  manager: string;
  managerHint: string;
  signedInAs: string;
  statuses: Record<ChatState["status"], string>;
  /** What takes a question to each state. */
  causes: Record<QuestionStatus, string>;
  scenarios: Record<ScenarioName, [title: string, hint: string]>;
}

export interface Language {
  name: string;
  dir: "ltr" | "rtl";
  page: PageText;
  /** Complete, so that a new label fails the build until it is translated. English needs none. */
  labels?: Labels;
}
