import { pieces, signatureOf, USAGE, type Said } from "./provider-replies";
import { historyFault, toolFault, type Issued, type Turn } from "./provider-rules";

// Gemini's own API, for the fake provider. Like Gemini 3, it wants a signature on the first call of each step.

/** Gemini takes this in place of a signature, for a step that it did not write. */
export const UNSIGNED = "skip_thought_signature_validator";

const textOf = (parts) => parts.map((part) => (part.thought ? "" : (part.text ?? ""))).join("");
const having = (parts, field) => parts.flatMap((part) => part[field] ?? []);

/** Calls need no ids here: a result belongs to the call in the same place. */
export function googleTurns({ systemInstruction, contents }): Turn[] {
  const turns: Turn[] = [];
  if (systemInstruction) turns.push({ role: "system", text: textOf(systemInstruction.parts), calls: [] });
  for (const [at, { role, parts }] of contents.entries()) {
    const results = having(parts, "functionResponse");
    for (const [place, { id = `${at - 1}-${place}`, response }] of results.entries()) {
      turns.push({ role: "tool", text: response.content, calls: [], callId: id });
    }
    if (results.length > 0 && !textOf(parts)) continue;
    const calls = having(parts, "functionCall").map(({ id, name, args }, place) => ({
      id: id ?? `${at}-${place}`,
      name,
      arguments: JSON.stringify(args),
    }));
    turns.push({ role: role === "model" ? "assistant" : "user", text: textOf(parts), calls });
  }
  return turns;
}

export function googleFault({ body, turns }, issued: Issued): string | undefined {
  for (const { name, parameters, parametersJsonSchema } of having(body.tools ?? [], "functionDeclarations")) {
    // A tool that takes nothing may have no schema.
    const schema = parameters ?? parametersJsonSchema;
    const fault = schema && toolFault(name, schema);
    if (fault) return fault;
  }
  for (const [at, { parts }] of body.contents.entries()) {
    if (
      having(parts, "thoughtSignature").some((signature) => signature !== UNSIGNED && !issued.has(signature))
    ) {
      return "Corrupted thought signature.";
    }
    const calls = parts.filter((part) => part.functionCall);
    if (calls.length === 0) continue;
    if (!calls[0].thoughtSignature)
      return "Function call is missing a thought_signature in functionCall parts.";
    if (having(body.contents[at + 1]?.parts ?? [], "functionResponse").length !== calls.length) {
      return "The number of function response parts must equal the number of function call parts.";
    }
  }
  return historyFault(turns, /./);
}

export function* googleChunks(said: Said, _body, serial: number, issued: Issued) {
  const { text, toolCalls = [], reasoning, truncated, usage = USAGE } = said;
  const candidate = (parts, rest = {}) => ({ candidates: [{ content: { role: "model", parts }, ...rest }] });
  const thoughtSignature = signatureOf(serial);
  issued.set(thoughtSignature, "");

  for (const piece of pieces(reasoning)) yield candidate([{ text: piece, thought: true }]);
  for (const piece of pieces(text)) yield candidate([{ text: piece }]);
  // The signature is on the first call, or else on an empty text at the end.
  const calls = toolCalls.map(({ name, input = {} }) => ({ functionCall: { name, args: input } }));
  const [first = { text: "" }, ...others] = calls;
  yield {
    ...candidate([{ ...first, thoughtSignature }, ...others], {
      finishReason: truncated ? "MAX_TOKENS" : "STOP",
    }),
    usageMetadata: { promptTokenCount: usage.inputTokens, candidatesTokenCount: usage.outputTokens },
  };
}
