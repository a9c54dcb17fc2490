/** What a page needs to start a scenario, apart from the agents so that it does not load them. */
export const catalog = {
  "web-project": { group: "agents", prompt: "Set up a web project for me" },
  pizza: { group: "agents", prompt: "I would like to order a pizza" },
  timeout: { group: "agents", prompt: "Book a table for tonight" },
  "runaway-import": { group: "agents", prompt: "Import all our contacts from the old CRM" },
  "sign-up": { group: "agents", prompt: "Sign me up for the workshop" },
  refund: { group: "agents", prompt: "My order arrived broken, and I want a refund" },
  invoices: { group: "agents", prompt: "Chase our overdue invoices" },
  "delete-customer": { group: "agents", prompt: "Delete a customer" },
  payments: { group: "agents", prompt: "Set up payments for our shop" },
  "link-check": { group: "agents", prompt: "Check the links in our newsletter" },
  subscription: { group: "agents", prompt: "Pause my subscription" },
  "blog-app": { group: "workflows", prompt: "Build me a blog app" },
  research: { group: "workflows", prompt: "Research heat pumps for an old house" },
  "plan-review": { group: "workflows", prompt: "Move our users table to the new database" },
  "help-desk": { group: "workflows", prompt: "Something is wrong with my account" },
  slogan: { group: "workflows", prompt: "Write a slogan for our bakery" },
} as const;

/** Also the name of the scenario's agent. */
export type ScenarioName = keyof typeof catalog;

export const scenarioNames = Object.keys(catalog) as ScenarioName[];
