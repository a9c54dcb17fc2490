import { expect, test } from "vitest";
import { isAbortedOnEntering, nextPhase } from "#core/run/phases";
import { ReplayOrder } from "#core/run/replay-order";

const PHASES = ["live", "stopping", "leaving", "lost", "ending", "over"];
const EVENTS = ["finish", "stop", "leave", "loseLease", "drain", "dispose"];
const after = (...events) => events.reduce((phase, event) => nextPhase(phase, event) ?? phase, "live");

test("an execution only ever moves towards its end, and can be disposed of until it is over", () => {
  for (const [index, phase] of PHASES.entries()) {
    const next = EVENTS.flatMap((event) => nextPhase(phase, event) ?? []);
    expect(next.filter((other) => PHASES.indexOf(other) <= index)).toEqual([]);
    expect(nextPhase(phase, "dispose")).toBe(phase === "over" ? undefined : "over");
  }
});

test.each([
  ["a live run has nothing to drain", ["drain"], "live"],
  ["a result after a stop does not complete the run", ["stop", "finish"], "stopping"],
  ["a stopped run ends once its calls have", ["stop", "drain"], "ending"],
  ["a shutdown overtakes a stop", ["stop", "leave", "stop"], "leaving"],
  ["without the lease there is no last append", ["leave", "loseLease", "finish", "drain"], "over"],
  ["the last append is not disturbed", ["finish", "stop", "leave", "loseLease", "drain"], "ending"],
])("%s", (_, events, phase) => {
  expect(after(...events)).toBe(phase);
});

test("a call with effects and a workflow's signal are aborted only when the run ends", () => {
  const abortedIn = (role) => PHASES.filter((phase) => isAbortedOnEntering(phase, role));
  expect(["call", "signal", "read", "disposable"].map(abortedIn)).toEqual([
    ["ending"],
    ["ending"],
    ["leaving", "ending"],
    ["stopping", "leaving", "lost", "ending"],
  ]);
});

test("results are released by position, and equal positions as they came", async () => {
  const order = new ReplayOrder();
  const released = [];
  const waits = Object.entries({ a: Infinity, b: 7, c: 3, d: 7 }).map(([name, seq]) =>
    order.wait(seq).then(() => released.push(name)),
  );
  while (!order.isEmpty) order.releaseNext();
  await Promise.all(waits);
  expect(released).toEqual(["c", "b", "d", "a"]);
});
