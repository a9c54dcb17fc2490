export interface Turn {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  calls: { id: string; name: string; arguments: string }[];
  callId?: string;
}

/** What the provider gave out and wants back: by the id of an item or a call, its reasoning item or signature. */
export type Issued = Map<string, string>;

const NAME = /^[\w-]{1,64}$/;
const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");

export function turnsOf(api: "chat" | "responses", body): Turn[] {
  if (api === "chat") {
    return body.messages.map((message) => ({
      role: message.role,
      text: textOf(message.content),
      calls: (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function })),
      callId: message.tool_call_id,
    }));
  }
  const turns: Turn[] = body.instructions ? [{ role: "system", text: body.instructions, calls: [] }] : [];
  for (const item of body.input) {
    if (item.type === "function_call_output") {
      turns.push({ role: "tool", text: item.output, calls: [], callId: item.call_id });
    } else if (item.type === "function_call" || item.role === "assistant") {
      if (turns.at(-1)?.role !== "assistant") turns.push({ role: "assistant", text: "", calls: [] });
      if (item.role) turns.at(-1)!.text += textOf(item.content);
      else turns.at(-1)!.calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
    } else if (item.role) {
      turns.push({ role: item.role, text: textOf(item.content), calls: [] });
    }
  }
  return turns;
}

function isObjectText(text) {
  try {
    return typeof text === "string" && JSON.parse(text).constructor === Object;
  } catch {
    return false;
  }
}

/** The first reason for which some real provider would refuse this request. */
export function faultIn({ api, body, turns }, issued: Issued, bareItems = false): string | undefined {
  if (!body.model) return "model is missing.";
  if (body.stream !== true) return "Only streams are served.";
  if (body.tools?.length === 0) return "tools must not be empty.";
  if (!body.tools && (body.tool_choice || "parallel_tool_calls" in body)) return "No tools to choose from.";
  if (body.tools?.length > 128) {
    return `Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length ${body.tools.length} instead.`;
  }
  for (const tool of body.tools ?? []) {
    if (tool.type !== "function") continue;
    const { name, parameters } = api === "chat" ? tool.function : tool;
    const fault = toolFault(name, parameters);
    if (fault) return fault;
  }
  // Mistral takes no other id. A history that holds OpenRouter's reasoning is not going to Mistral.
  const anyId = api === "responses" || body.messages.some((message) => message.reasoning_details);
  return (
    historyFault(turns, anyId ? /^.{1,64}$/ : /^[a-zA-Z0-9]{9}$/) ??
    (api === "responses" ? itemFault(body, issued, bareItems) : undefined)
  );
}

export function toolFault(name: string, schema): string | undefined {
  if (!NAME.test(name)) return `Invalid tool name "${name}".`;
  if (schema?.type !== "object" || !schema.properties)
    return `The parameters of ${name} are not an object schema.`;
  const combinator = ["oneOf", "anyOf", "allOf", "enum", "not"].find((keyword) => keyword in schema);
  if (combinator) return `The parameters of ${name} have ${combinator} at the top level.`;
  return hasBadArray(schema)
    ? `An array in the parameters of ${name} needs one schema as its items.`
    : undefined;
}

function hasBadArray(schema): boolean {
  if (typeof schema !== "object" || schema === null) return false;
  if (schema.type === "array" && (!schema.items || Array.isArray(schema.items))) return true;
  return Object.values(schema).some(hasBadArray);
}

export function historyFault(turns: Turn[], idPattern: RegExp) {
  const seen = new Set<string>();
  const open = new Set<string>();
  for (const [at, turn] of turns.entries()) {
    if (turn.role === "tool") {
      if (!open.delete(turn.callId!)) return `Message ${at} is a result of no open call.`;
      continue;
    }
    if (open.size) return `Call ${[...open]} has no result.`;
    if (!turn.text.trim() && !turn.calls.length) return `Message ${at} (${turn.role}) is empty.`;
    if (turn.role === "system" && at > 0) return "A system message must come first.";
    if (turn.role === "user" && turns[at - 1]?.role === "tool") return "Unexpected user after tool.";
    if (turn.role === "user" && turns[at - 1]?.role === "user") return "Roles must alternate.";
    for (const call of turn.calls) {
      if (!idPattern.test(call.id ?? "")) return `Invalid call id "${call.id}".`;
      if (seen.has(call.id)) return `Call id ${call.id} is used twice.`;
      if (!NAME.test(call.name ?? "")) return `Invalid function name "${call.name}".`;
      if (!isObjectText(call.arguments)) return `The arguments of ${call.id} are not a JSON object.`;
      seen.add(call.id);
      open.add(call.id);
    }
  }
  if (open.size) return `Call ${[...open]} has no result.`;
  if (!["user", "tool"].includes(turns.at(-1)?.role ?? "")) return "The last role must be user or tool.";
}

function itemFault({ input, store }, issued: Issued, bareItems: boolean) {
  const ids = input.flatMap((item) => item.id ?? []);
  if (new Set(ids).size < ids.length) return "Duplicate item id.";
  for (const [at, item] of input.entries()) {
    if (item.type === "item_reference") return `Item ${item.id} not found: it has expired.`;
    const partner = issued.get(item.id);
    if (partner && !ids.includes(partner)) return `Item ${item.id} came without its required ${partner}.`;
    if (item.role === "assistant" && !item.type && !bareItems) return `Item ${at} has no type.`;
    if (item.type !== "reasoning") continue;
    if (store === false && !item.encrypted_content && !item.content?.length) {
      return `Item ${item.id} not found: nothing is stored.`;
    }
    const next = input[at + 1];
    const isFollowed = bareItems ? next?.role === "assistant" || next?.type === "function_call" : next?.id;
    if (!isFollowed) return `Item ${item.id} came without its required following item.`;
  }
}
