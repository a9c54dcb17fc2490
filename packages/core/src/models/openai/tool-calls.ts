import { parseJson } from "../../json";
import { argumentsOf, fieldsOf, textOf, type Fields } from "../provider/read";
import { mergeSigned } from "./reasoning";

export interface StreamedCall {
  index: string;
  id: string;
  name: string;
  arguments: string;
  extra?: unknown;
  /** Its name came again after its arguments were whole: another call may be about to begin. */
  renamed?: boolean;
}

const isWhole = (call: StreamedCall) => parseJson(call.arguments) !== undefined;
const opensObject = (text: string) => text.trimStart().startsWith("{");

/**
 * Adds one fragment of a Chat Completions stream to `calls`. Neither its index nor its id can be trusted
 * alone, so the name and the state of the arguments decide where those two leave it open.
 */
export function addFragment(calls: StreamedCall[], fragment: Fields, toolNames: string[]) {
  const { name, arguments: input } = fieldsOf(fragment.function);
  const part: StreamedCall = {
    index: textOf(fragment.index),
    id: textOf(fragment.id),
    name: textOf(name),
    arguments: argumentsOf(input),
    extra: fragment.extra_content ?? undefined,
  };
  const call = ownerOf(calls, part);
  if (!call || !join(call, part, toolNames)) calls.push({ ...part, name: part.name || (call?.name ?? "") });
}

function ownerOf(calls: StreamedCall[], part: StreamedCall) {
  const atIndex = (call: StreamedCall) => !part.index || call.index === part.index;
  const exact = calls.findLast((call) => atIndex(call) && (!part.id || call.id === part.id));
  if (exact) return exact;

  // The index or the id is new. That starts a call, unless the server shifts them from fragment to fragment.
  const near = calls.findLast(atIndex) ?? calls.findLast((call) => !part.id || call.id === part.id);
  if (!near) return undefined;
  if (part.index && atIndex(near) && !near.id) return near;
  if (!part.name) return (part.id || part.arguments) && isWhole(near) ? undefined : near;
  const midway = part.arguments && near.arguments && !opensObject(part.arguments) && !isWhole(near);
  return midway && part.name === near.name ? near : undefined;
}

/** `false` when the fragment shares the call's index and id, and yet begins another call. */
function join(call: StreamedCall, part: StreamedCall, toolNames: string[]) {
  if (part.name && part.name !== call.name) {
    const longer = call.name + part.name;
    const inPieces = !call.arguments && toolNames.some((name) => name.startsWith(longer));
    if (call.name && !inPieces) return false;
    call.name = longer;
  } else if (part.name && !part.arguments && isWhole(call)) {
    call.renamed = true;
  }

  if (opensObject(part.arguments) && isWhole(call)) {
    const named = part.name !== "" || call.renamed === true;
    const sameCall = !named || (part.id !== "" && part.id === call.id);
    // Some servers send `{}` before or after the real arguments, and some repeat them whole at the end.
    if (sameCall && call.arguments === "{}") call.arguments = part.arguments;
    else if (!sameCall || (part.arguments !== "{}" && part.arguments !== call.arguments)) {
      if (named) return false;
      call.arguments += part.arguments;
    }
  } else {
    call.arguments += part.arguments;
  }
  call.id ||= part.id;
  if (part.extra) call.extra = mergeSigned(call.extra, part.extra);
  return true;
}
