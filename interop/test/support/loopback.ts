import { Socket } from "node:net";

/** Every host that this process has tried to reach since the list was last emptied. */
export const dialled: string[] = [];

export const isLoopback = (host: string) => host === "127.0.0.1";

/** The host in the arguments of `socket.connect`. A local pipe has none. */
function hostOf([first, second]): string | undefined {
  // `net.connect` passes its arguments on as one list.
  if (Array.isArray(first)) return hostOf(first);
  if (typeof first === "object") return first.path ? undefined : (first.host ?? "localhost");
  if (Number.isNaN(Number(first))) return undefined;
  return typeof second === "string" ? second : "localhost";
}

/** Wraps `connect`, so that it notes each host and refuses any but 127.0.0.1, before a name is looked up. */
export function loopbackOnly(connect, hosts: string[]) {
  return function (this: Socket, ...args) {
    const host = hostOf(args);
    if (host !== undefined) hosts.push(host);
    if (host === undefined || isLoopback(host)) return connect.apply(this, args);
    throw new Error(`A test tried to connect to ${host}. Only 127.0.0.1 is allowed.`);
  };
}

/** `fetch`, `http`, `https` and WebSockets all connect through this method. */
export function guardSockets() {
  Socket.prototype.connect = loopbackOnly(Socket.prototype.connect, dialled);
}
