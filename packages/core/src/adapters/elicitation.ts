import { isRecord } from "../json";
import { readFormSchema } from "../question/form-schema";
import type { Ask, AskOptions, ClosedQuestion, FormValues } from "../question/types";
import { asPlainText } from "./plain-text";
import { secretRefusal } from "./secrets";

/** MCP's way to ask a person, which Copilot uses too. */
export interface Elicitation {
  message: string;
  mode?: string;
  requestedSchema?: unknown;
  url?: string;
}

export interface ElicitationResult {
  action: "accept" | "decline" | "cancel";
  content?: FormValues;
}

interface ElicitOptions extends AskOptions {
  /** The server that asks, which MCP wants every card to name. Absent when Copilot itself asks. */
  serverName?: string;
}

const MAX_NAME_LENGTH = 80;

/** Throws for a request that cannot be shown, so that the sender learns why. */
export async function elicit(
  ask: Ask,
  request: Elicitation,
  { serverName, ...options }: ElicitOptions,
): Promise<ElicitationResult> {
  const message = asPlainText(request.message.trim()) || "A tool needs your input.";
  const heading = serverName ? headingFor(serverName) : undefined;
  const headedMessage = heading ? `${asPlainText(heading)}:\n\n${message}` : message;

  if (request.mode === "url") {
    return resultOf(await ask(linkApproval(headedMessage, request.url), options));
  }
  // Servers ask for a plain yes with a form that has no fields.
  if (!hasFields(request.requestedSchema)) {
    const review = await ask({ kind: "review", title: heading ?? "Confirm", text: message }, options);
    return resultOf(review, {});
  }

  const schema = readFormSchema(request.requestedSchema);
  const refusal = secretRefusal(schema);
  if (refusal) throw new TypeError(refusal);
  const form = await ask({ kind: "form", text: headedMessage, schema }, options);
  return resultOf(form, form.answer);
}

/** A server chooses its own name, so the name is kept to one short line. */
function headingFor(serverName: string): string {
  const characters = [...serverName.replace(/\s+/g, " ").trim()];
  const ellipsis = characters.length > MAX_NAME_LENGTH ? "…" : "";
  return `The server “${characters.slice(0, MAX_NAME_LENGTH).join("")}${ellipsis}” asks`;
}

function hasFields(schema: unknown): boolean {
  return isRecord(schema) && isRecord(schema.properties) && Object.keys(schema.properties).length > 0;
}

function linkApproval(message: string, address: string | undefined) {
  const url = webAddress(address);
  return {
    kind: "approval" as const,
    text: `${message}\n\n<${url}>\n\nOpen the link if you trust it, and approve when you are done.`,
    tool: "open_link",
    input: { url },
    editable: false,
  };
}

/** As the browser will read it, so a look-alike host shows as punycode. */
function webAddress(address = ""): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:") return url.href;
  throw new TypeError("The link cannot be shown, because it is not an http or https address.");
}

function resultOf({ status }: ClosedQuestion, content?: FormValues): ElicitationResult {
  if (status === "declined") return { action: "decline" };
  if (status !== "answered") return { action: "cancel" };
  return content ? { action: "accept", content } : { action: "accept" };
}
