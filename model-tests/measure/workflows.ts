import {
  createChat,
  defineAgent,
  evaluatorOptimizer,
  orchestrator,
  router,
  workflow,
  type Agent,
  type ChatState,
  type Model,
} from "askback";

/** Gives the model for a workflow that takes its decision through this tool. */
export type ModelFor = (tool: string) => Model;

/** Workers are plain code, so that only the workflow's own decisions are measured. */
function worker(name: string, description: string, result = name) {
  return workflow({ name, description, execute: async () => result });
}

/** Approves a plan and skips any other question, so that the run ends. */
async function runToEnd(agent: Agent, request: string) {
  const chat = createChat({ agent });
  await chat.send(request);
  let state = await chat.settled();
  while (state.pending[0]) {
    const { id, kind } = state.pending[0];
    await (kind === "review" ? chat.answer(id) : chat.decline(id));
    state = await chat.settled();
  }
  await chat.close();
  return state;
}

function describeEnd({ lastRun }: ChatState) {
  const { status, error, text } = lastRun ?? {};
  return `${status}: ${JSON.stringify((error ? `${error.code}: ${error.message}` : text)?.slice(0, 240))}`;
}

const ROUTES = [
  ["I was charged twice this month.", "billing"],
  ["The app crashes when I open it.", "technical"],
  ["Where is my parcel?", "shipping"],
] as const;

export async function measureRouter(modelFor: ModelFor) {
  const agents = [
    worker("billing", "Invoices, charges and refunds"),
    worker("technical", "Bugs, crashes and error messages"),
    worker("shipping", "Deliveries and parcels"),
  ];
  const desk = router({ name: "desk", model: modelFor("route"), agents });
  let right = 0;
  for (const [request, expected] of ROUTES) {
    const state = await runToEnd(desk, request);
    if (state.lastRun?.text === expected) right++;
    console.log(`  ${request} ${describeEnd(state)}`);
  }
  console.log(`Router, right agent: ${right} of ${ROUTES.length}`);
}

export async function measureOrchestrator(modelFor: ModelFor) {
  const agents = [
    worker("backend", "Builds APIs", "The API is built."),
    worker("frontend", "Builds pages", "The page is built."),
  ];
  const build = orchestrator({ name: "build", model: modelFor("submit_plan"), agents });
  const state = await runToEnd(build, "Build a to-do app with an API and one page.");
  const plan = state.items.find((item) => item.type === "plan")?.plan;
  console.log(`  plan: ${plan ? JSON.stringify(plan) : "none"}`);
  console.log(`Orchestrator, ${describeEnd(state)}`);
}

const DRAFTS = [
  { draft: "Paris is the capital of France.", isGood: true },
  { draft: "Bananas are blue.", isGood: false },
];

export async function measureEvaluator(modelFor: ModelFor) {
  const instructions = "Rate whether the draft answers the request correctly.";
  const evaluator = defineAgent({ name: "critic", instructions, model: modelFor("rate") });
  let right = 0;
  for (const { draft, isGood } of DRAFTS) {
    let draftsWritten = 0;
    const generator = workflow({
      name: "writer",
      execute: (_request, { step }) =>
        step("draft", () => {
          draftsWritten++;
          return draft;
        }),
    });
    const write = evaluatorOptimizer({ name: "write", generator, evaluator, maxRefinements: 1 });
    const state = await runToEnd(write, "What is the capital of France?");
    const wasAccepted = draftsWritten === 1;
    if (state.lastRun?.status === "completed" && wasAccepted === isGood) right++;
    console.log(`  ${draft} Drafts: ${draftsWritten}, ${describeEnd(state)}`);
  }
  console.log(`Evaluator, right verdict: ${right} of ${DRAFTS.length}`);
}
