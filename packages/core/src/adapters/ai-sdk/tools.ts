import type { Tool, ToolContext } from "../../agent/types";
import { messageOf } from "../../errors";
import { isRecord } from "../../json";
import type { RunInfo } from "../../protocol/agent";
import { describeIssues, parseWith, type Schema } from "../../question/schema";
import { modelOutputText, type ModelOutput } from "./model-output";
import { schemaOf } from "./schema";
import { warnOnce } from "./warn";

/** What AI SDK 6 and 7 agree on. Their own type of a tool differs, so neither would fit the other. */
interface AiSdkTool {
  type?: string;
  title?: string;
  description?: unknown;
  inputSchema: unknown;
  contextSchema?: unknown;
  needsApproval?: unknown;
  execute?: (input: never, options: never) => unknown;
  toModelOutput?: (options: never) => unknown;
}

type ToolSet = Record<string, AiSdkTool>;

type InputOf<T extends AiSdkTool> = Parameters<NonNullable<T["execute"]>>[0];

export interface AiSdkToolsOptions<Tools extends ToolSet = ToolSet> {
  /**
   * By tool, what `needsApproval` is on an askback tool. A tool that is not named keeps its own `needsApproval`.
   * AI SDK 7's `toolApproval` belongs to the call, not to the tools, so it has to be repeated here.
   */
  needsApproval?: { [Name in keyof Tools]?: Tool<InputOf<Tools[Name]>>["needsApproval"] };
}

/** Tools that were written for the Vercel AI SDK, version 6 or 7, for `defineAgent`. */
export async function aiSdkTools<Tools extends ToolSet>(
  tools: Tools,
  options: AiSdkToolsOptions<NoInfer<Tools>> = {},
): Promise<Record<keyof Tools & string, Tool>> {
  if (!isRecord(tools) || "inputSchema" in tools) {
    throw refusal("the first argument must hold the tools by name, such as { weather, send }.");
  }
  const rules = checkedRules(tools, options as AiSdkToolsOptions);
  const entries = Object.entries(tools).map(async ([name, tool]) => {
    try {
      return [name, await convert(tool, rules.get(name))] as const;
    } catch (error) {
      throw refusal(`the tool "${name}" cannot be used. ${messageOf(error)}`);
    }
  });
  return Object.fromEntries(await Promise.all(entries)) as Record<keyof Tools & string, Tool>;
}

/** Refuses every slip that would let a tool run without the approval that was meant for it. */
function checkedRules(tools: ToolSet, options: AiSdkToolsOptions): Map<string, Tool["needsApproval"]> {
  const example = "such as { needsApproval: { send: true } }";
  const { needsApproval, ...others } = options;
  const [unknownOption] = Object.keys(others);
  if (unknownOption)
    throw refusal(`${unknownOption} is not an option. Name the tools to approve, ${example}.`);

  if (needsApproval === undefined) {
    const unguarded = Object.keys(tools).filter((name) => tools[name]?.needsApproval === undefined);
    if (unguarded.length > 0) {
      warnOnce(
        `these tools will run without approval: ${unguarded.join(", ")}. AI SDK 7's toolApproval does not move ` +
          `with a tool. Tell aiSdkTools which need approval, ${example}, or pass { needsApproval: {} } if none does.`,
      );
    }
    return new Map();
  }
  if (!isRecord(needsApproval)) throw refusal(`needsApproval must hold a rule by tool, ${example}.`);

  const rules = new Map(Object.entries(needsApproval) as [string, Tool["needsApproval"]][]);
  for (const [name, rule] of rules) {
    if (!Object.hasOwn(tools, name)) {
      const known = Object.keys(tools).join(", ");
      throw refusal(`needsApproval names "${name}", which is not a tool. The tools are: ${known}.`);
    }
    refuseStatus(name, rule);
    if (typeof rule === "function") {
      rules.set(name, async (input, run) => refuseStatus(name, await rule(input, run)));
    }
  }
  return rules;
}

/** A "denied" from a `toolApproval` would otherwise become a question, which someone may approve. */
function refuseStatus<T>(name: string, decision: T): T {
  const isStatus = typeof decision === "string" || (isRecord(decision) && "type" in decision);
  if (!isStatus) return decision;
  throw refusal(
    `needsApproval.${name} gives an AI SDK status. Give true or false, or throw to refuse a call.`,
  );
}

async function convert(tool: AiSdkTool, rule: Tool["needsApproval"]): Promise<Tool> {
  const { title, description = "", execute } = tool;
  if (tool.type === "provider") {
    throw new Error("A provider defines it. If the provider also runs it, pass it in aiSdkModel's tools.");
  }
  if (typeof execute !== "function") {
    throw new Error("It has no execute function. To ask the person something, set humanInput on the agent.");
  }
  if (typeof description !== "string") {
    throw new Error(
      "Its description is not text. For one that varies, make the tools in tools: (run) => ...",
    );
  }
  const contextSchema = tool.contextSchema ? await schemaOf(tool.contextSchema) : undefined;

  return {
    title,
    description,
    input: await schemaOf(tool.inputSchema),
    needsApproval: rule ?? ownRule(tool, contextSchema),
    toModelOutput: modelOutputOf(tool),
    async execute(input, call) {
      const context = await contextOf(call, contextSchema);
      const options = {
        toolCallId: call.callId,
        abortSignal: call.signal,
        messages: [],
        context,
        experimental_context: context,
      };
      return lastOutput(await execute.call(tool, input as never, options as never), call);
    },
  };
}

function modelOutputOf({ toModelOutput }: AiSdkTool): Tool["toModelOutput"] {
  if (!toModelOutput) return undefined;
  return async (output, { input, callId }) => {
    const forModel = await toModelOutput({ toolCallId: callId, input, output } as never);
    return modelOutputText(forModel as ModelOutput);
  };
}

/** The tool's own `needsApproval`. Unlike ours, a function there may return nothing to mean no. */
function ownRule({ needsApproval }: AiSdkTool, contextSchema?: Schema): Tool["needsApproval"] {
  if (typeof needsApproval !== "function") return Boolean(needsApproval);

  return async (input, run) => {
    const context = await contextOf(run, contextSchema);
    // A rule that looks at something which we cannot give it might say no for that reason alone. Then we ask.
    let lackedFacts = false;
    function lacking<T>(standIn: T): T {
      lackedFacts = true;
      return standIn;
    }
    const options = {
      get toolCallId() {
        return lacking("");
      },
      get messages() {
        return lacking([]);
      },
      get context() {
        return context ?? lacking(undefined);
      },
      get experimental_context() {
        return context ?? lacking(undefined);
      },
    };
    return Boolean(await needsApproval(input, options)) || lackedFacts;
  };
}

async function contextOf({ context }: RunInfo, schema?: Schema): Promise<unknown> {
  if (!schema) return context;
  const parsed = await parseWith(schema, context);
  if (!parsed.issues) return parsed.value;
  throw new Error(
    `The run's context does not fit the tool's contextSchema. ${describeIssues(parsed.issues)}`,
  );
}

/** A tool may yield outputs as it goes. The last is its result, and each is a sign of life. */
async function lastOutput(result: unknown, { signal, progress }: ToolContext): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (const output of result as AsyncIterable<unknown>) {
    signal.throwIfAborted();
    progress();
    last = output;
  }
  return last;
}

function refusal(message: string): TypeError {
  return new TypeError(`aiSdkTools: ${message}`);
}
