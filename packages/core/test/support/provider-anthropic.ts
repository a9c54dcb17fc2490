import { argumentsOf, pieces, signatureOf, USAGE, type Said } from "./provider-replies";
import { historyFault, toolFault, type Issued, type Turn } from "./provider-rules";

// Anthropic's Messages API, for the fake provider.

const blocksOf = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
const ofType = (content, type) => blocksOf(content).filter((block) => block.type === type);
const textOf = (content) =>
  ofType(content, "text")
    .map((block) => block.text)
    .join("");
const sealOf = ({ thinking, signature }) => `${signature} ${thinking}`;

export function anthropicTurns({ system, messages }): Turn[] {
  const turns: Turn[] = system ? [{ role: "system", text: textOf(system), calls: [] }] : [];
  for (const { role, content } of messages) {
    const results = ofType(content, "tool_result");
    for (const result of results) {
      turns.push({ role: "tool", text: textOf(result.content), calls: [], callId: result.tool_use_id });
    }
    if (results.length > 0 && !textOf(content)) continue;
    const calls = ofType(content, "tool_use").map(({ id, name, input }) => ({
      id,
      name,
      arguments: JSON.stringify(input),
    }));
    turns.push({ role, text: textOf(content), calls });
  }
  return turns;
}

export function anthropicFault({ body, headers, turns }, issued: Issued): string | undefined {
  if (!headers["anthropic-version"]) return "anthropic-version: header is required.";
  if (!body.max_tokens) return "max_tokens: Field required.";
  // The provider's own tools have a type, and no schema.
  const ownTools = (body.tools ?? []).filter((tool) => !tool.type);
  const faults = [
    ...ownTools.map((tool) => toolFault(tool.name, tool.input_schema)),
    ...body.messages.map(({ content }) => contentFault(blocksOf(content), issued)),
  ];
  return faults.find(Boolean) ?? historyFault(turns, /^[\w-]+$/);
}

function contentFault(blocks, issued: Issued): string | undefined {
  if (ofType(blocks, "text").some(({ text }) => !text.trim())) {
    return "text content blocks must contain non-whitespace text.";
  }
  if (ofType(blocks, "thinking").some((block) => issued.get(block.signature) !== sealOf(block))) {
    return "Invalid `signature` in `thinking` block.";
  }
  const seal = ofType(blocks, "tool_use")
    .map(({ id }) => issued.get(id))
    .find(Boolean);
  if (seal && sealOf(blocks[0]) !== seal) return "An assistant message must start with its thinking block.";
}

export function* anthropicEvents(said: Said, body, serial: number, issued: Issued) {
  const { text, toolCalls = [], reasoning, truncated, usage = USAGE } = said;
  let index = 0;
  function* block(content_block, deltas) {
    yield { type: "content_block_start", index, content_block };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index: index++ };
  }

  const message = { id: `msg_${serial}`, type: "message", role: "assistant", model: body.model, content: [] };
  yield {
    type: "message_start",
    message: { ...message, usage: { input_tokens: usage.inputTokens, output_tokens: 0 } },
  };
  yield { type: "ping" };
  const signature = signatureOf(serial);
  if (reasoning) {
    issued.set(signature, sealOf({ thinking: reasoning, signature }));
    yield* block({ type: "thinking", thinking: "" }, [
      ...pieces(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
      { type: "signature_delta", signature },
    ]);
  }
  if (text) {
    yield* block(
      { type: "text", text: "" },
      pieces(text).map((text) => ({ type: "text_delta", text })),
    );
  }
  for (const [at, { name, input, id = `toolu_${serial}_${at}` }] of toolCalls.entries()) {
    if (reasoning) issued.set(id, issued.get(signature)!);
    const deltas = pieces(argumentsOf(input)).map((partial_json) => ({
      type: "input_json_delta",
      partial_json,
    }));
    yield* block({ type: "tool_use", id, name, input: {} }, deltas);
  }
  const finished = toolCalls.length ? "tool_use" : "end_turn";
  const delta = { stop_reason: truncated ? "max_tokens" : finished, stop_sequence: null };
  yield { type: "message_delta", delta, usage: { output_tokens: usage.outputTokens } };
  yield { type: "message_stop" };
}
