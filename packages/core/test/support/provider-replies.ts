/** What a scripted provider says. An `input` that is a string is sent as the arguments, unchanged. */
export interface Said {
  text?: string;
  toolCalls?: { name: string; input?: unknown; id?: string }[];
  reasoning?: string;
  /** The reply hit a token limit. */
  truncated?: boolean;
  usage?: { inputTokens: number; outputTokens: number };
}

export const USAGE = { inputTokens: 10, outputTokens: 5 };
export const pieces = (text = "") => text.match(/[^]{1,8}/gu) ?? [];
export const argumentsOf = (input: unknown = {}) =>
  typeof input === "string" ? input : JSON.stringify(input);

/** What Anthropic and Gemini sign the nth reply with. */
export const signatureOf = (serial: number) => `c2lnbmF0dXJl+${serial}/==`;

export const chunk = (delta: unknown, finish_reason: unknown = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});

/** Call ids start again in each reply, as they do on several real servers. */
export function* chatChunks({ text, toolCalls = [], reasoning, truncated, usage = USAGE }: Said, body) {
  yield chunk({ role: "assistant", content: "" });
  for (const piece of pieces(reasoning)) yield chunk({ reasoning_content: piece });
  for (const content of pieces(text)) yield chunk({ content });
  for (const [index, { name, input, id = `call_${index}` }] of toolCalls.entries()) {
    yield chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
    for (const piece of pieces(argumentsOf(input))) {
      yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }
  yield chunk({}, truncated ? "length" : toolCalls.length ? "tool_calls" : "stop");
  if (body.stream_options?.include_usage) {
    yield { choices: [], usage: { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens } };
  }
}

/** `issued` maps the id of each item to the reasoning item that must come back with it. */
export function* responseEvents(said: Said, body, serial: number, issued: Map<string, string>) {
  const { text, toolCalls = [], reasoning, truncated, usage = USAGE } = said;
  const output: Record<string, unknown>[] = [];
  function* item(empty, full, type = "", streamed = "") {
    const output_index = output.push({ ...empty, ...full }) - 1;
    if (reasoning) issued.set(empty.id, `rs_${serial}`);
    yield { type: "response.output_item.added", output_index, item: empty };
    for (const delta of pieces(streamed))
      yield { type, output_index, item_id: empty.id, summary_index: 0, delta };
    yield { type: "response.output_item.done", output_index, item: output[output_index] };
  }

  yield {
    type: "response.created",
    response: { id: `resp_${serial}`, created_at: 0, model: body.model, status: "in_progress", output: [] },
  };
  if (reasoning) {
    const encrypted = body.include?.includes("reasoning.encrypted_content");
    yield* item(
      { type: "reasoning", id: `rs_${serial}`, summary: [] },
      { encrypted_content: encrypted ? reasoning : null },
      "response.reasoning_summary_text.delta",
      body.reasoning?.summary ? reasoning : "",
    );
  }
  if (text) {
    yield* item(
      { type: "message", id: `msg_${serial}`, role: "assistant", status: "in_progress", content: [] },
      { status: "completed", content: [{ type: "output_text", text, annotations: [] }] },
      "response.output_text.delta",
      text,
    );
  }
  for (const [index, { name, input, id: call_id = `call_${index}` }] of toolCalls.entries()) {
    const id = `fc_${serial}_${index}`;
    yield* item(
      { type: "function_call", id, call_id, name, status: "in_progress", arguments: "" },
      { status: "completed", arguments: argumentsOf(input) },
      "response.function_call_arguments.delta",
      argumentsOf(input),
    );
  }
  const tokens = { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens };
  const status = truncated ? "incomplete" : "completed";
  const incomplete_details = truncated ? { reason: "max_output_tokens" } : undefined;
  const response = { id: `resp_${serial}`, status, incomplete_details, output, usage: tokens };
  yield { type: `response.${status}`, response };
}
