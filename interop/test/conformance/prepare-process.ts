// Imported first by server.ts, so that it holds while a stack's packages load.
import { Socket } from "node:net";
import { isLoopback, loopbackOnly } from "../support/loopback";
import { record } from "./app";

export const settings = JSON.parse(process.env.SETTINGS);

const { now } = Date;
Date.now = () => now() + settings.clockAheadMs;

// Libraries swallow the errors of their telemetry, so the test reads in the journal what was refused.
const hosts = {
  push(host) {
    if (!isLoopback(host)) record(settings.folder, { dialled: host });
  },
};
Socket.prototype.connect = loopbackOnly(Socket.prototype.connect, hosts);

process.on("disconnect", () => process.exit(1));
