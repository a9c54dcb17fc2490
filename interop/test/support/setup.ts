import { afterAll, afterEach, expect } from "vitest";
import { dialled, guardSockets, isLoopback } from "./loopback";

guardSockets();

// Libraries swallow the errors of their telemetry, so refusing a connection is not enough to fail a test.
function expectOnlyLoopback() {
  const outside = dialled.splice(0).filter((host) => !isLoopback(host));
  expect(outside, "hosts other than 127.0.0.1 that were dialled").toEqual([]);
}

afterEach(expectOnlyLoopback);
afterAll(expectOnlyLoopback);
