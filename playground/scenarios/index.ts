import { assistant } from "./assistant";
import { blogApp } from "./blog-app";
import type { ScenarioName } from "./catalog";
import { deleteCustomer } from "./delete-customer";
import { helpDesk } from "./help-desk";
import { invoices } from "./invoices";
import { linkCheck } from "./link-check";
import { payments } from "./payments";
import { pizza } from "./pizza";
import { planReview } from "./plan-review";
import { refund } from "./refund";
import { research } from "./research";
import { runawayImport } from "./runaway-import";
import { signUp } from "./sign-up";
import { slogan } from "./slogan";
import { timeout } from "./timeout";
import type { ModelFor, Scenario, ScenarioSettings } from "./types";
import { webProject } from "./web-project";

export { catalog, type ScenarioName } from "./catalog";
export type { ModelFor } from "./types";

/** Those that also run in a browser. The server adds the one that does not. */
export const scenarios: Record<Exclude<ScenarioName, "subscription">, Scenario> = {
  "web-project": webProject,
  pizza,
  timeout,
  "runaway-import": runawayImport,
  "sign-up": signUp,
  refund,
  invoices,
  "delete-customer": deleteCustomer,
  payments,
  "link-check": linkCheck,
  "blog-app": blogApp,
  research,
  "plan-review": planReview,
  "help-desk": helpDesk,
  slogan,
};

/** A new chat starts with the first. */
export const createAgents = (modelFor: ModelFor, settings?: ScenarioSettings) =>
  [assistant, ...Object.values(scenarios)].map((scenario) => scenario(modelFor, settings));
