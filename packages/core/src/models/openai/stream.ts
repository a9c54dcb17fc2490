import { createParser } from "eventsource-parser";
import { isRecord, parseJson } from "../../json";
import { brokenStream, ProviderError } from "../provider/errors";
import type { ModelReply } from "../types";
import type { ReplyReader } from "./api";

/** As much of a body without events as is kept, in case it is one JSON reply. */
const MAX_UNSTREAMED = 8_000_000;

function take(reader: ReplyReader, event: unknown) {
  if (Array.isArray(event)) return take(reader, event[0]);
  if (!isRecord(event)) return false;
  if (event.error) throw { error: event.error };
  if (event.type === "error" || event.object === "error") throw { error: event };
  return reader.read(event);
}

/**
 * Reads the body here and not through the client's iterator, which costs more for each delta, hides
 * keep-alive comments, and does not tell a stream that ended from one that was cut.
 */
export async function readResponse(response: Response, reader: ReplyReader, alive: () => void) {
  const body = response.body?.getReader();
  if (!body) throw brokenStream();
  const decoder = new TextDecoder();
  let marked = false;
  let unstreamed: string | undefined = "";
  const parser = createParser({
    onEvent({ event, data }) {
      unstreamed = undefined;
      if (marked || !data.trim()) return;
      const value = parseJson(data);
      if (event === "error") throw { error: (isRecord(value) && value.error) || (value ?? data) };
      if (value !== undefined) marked = take(reader, value);
      else if (data.startsWith("[DONE]")) marked = true;
      // Skipping it could drop a piece from the middle of a call's arguments.
      else if (event !== "ping") throw brokenStream();
    },
    // Older builds of llama.cpp report a failure in a field of their own.
    onError({ field, value = "" }) {
      if (field === "error") throw { error: parseJson(value) ?? value };
    },
  });

  try {
    while (!marked) {
      const { done, value } = await body.read().catch(dropped);
      if (done) {
        parser.feed("\n\n");
        break;
      }
      alive();
      const text = decoder.decode(value, { stream: true });
      if (unstreamed !== undefined && unstreamed.length < MAX_UNSTREAMED) unstreamed += text;
      parser.feed(text);
    }
  } catch (error) {
    body.cancel().catch(ignore);
    throw error;
  }
  // Reading to the end lets the connection be used again; the reply need not wait for that.
  body
    .read()
    .then(({ done }) => (done ? undefined : body.cancel()))
    .catch(ignore);

  if (unstreamed?.trim() && !unstreamed.trimStart().startsWith(":")) {
    const whole = parseJson(unstreamed);
    if (whole === undefined) {
      const message =
        "The model provider's answer was neither a stream nor JSON. Check the client's baseURL.";
      throw new ProviderError(message, { code: "provider_request" });
    }
    take(reader, whole);
    marked = true;
  }
  return reader.finish(marked);
}

/** For a client that a tracing library has wrapped, which may give only the parsed events. */
export async function readEvents(
  events: AsyncIterable<unknown>,
  reader: ReplyReader,
  alive: () => void,
): Promise<ModelReply> {
  for await (const event of events) {
    alive();
    take(reader, event);
  }
  return reader.finish(false);
}

function dropped(): never {
  throw brokenStream();
}

function ignore() {}
