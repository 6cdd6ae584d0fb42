import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Scheduler } from "../../cli/engine/scheduler.ts";

/** A runner whose runs end when the test says so. */
function rig(capacity, grouping?) {
  const runs = [];
  const runner = {
    grouping,
    run: (actions) => new Promise((end) => runs.push({ names: actions.map(({ subject }) => subject).join(""), end })),
  };
  const scheduler = new Scheduler(runner, { slots: 2, memory: Infinity, ...capacity }, () => {});
  const settle = async () => {
    await setImmediate();
    await setImmediate();
    return runs.map(({ names }) => names);
  };
  const submit = (subject, priority, memory?) => scheduler.submit({ subject, memory }, priority);
  return { runs, scheduler, settle, submit };
}
const done = { output: "" };

test("the longest path goes first, within the slots", async () => {
  const { runs, settle, submit } = rig({});
  for (const [name, priority] of Object.entries({ a: 1, b: 9, c: 5, d: 3 })) void submit(name, priority);
  expect(await settle()).toEqual(["b", "c"]);
  runs[0].end([done]);
  expect(await settle()).toEqual(["b", "c", "d"]);
});

test("an action waits for memory, but one that needs more than all still runs", async () => {
  const { runs, settle, submit } = rig({ slots: 3, memory: 10 });
  void submit("a", 3, 20);
  void submit("b", 2, 6);
  void submit("c", 1);
  expect(await settle()).toEqual(["a", "c"]);
  runs[0].end([done]);
  expect(await settle()).toEqual(["a", "c", "b"]);
});

test("a group is shared between the slots, and what a runner hands back runs again", async () => {
  const { runs, settle, submit } = rig({}, ({ subject }) => (subject === "x" ? undefined : { group: "g", limit: 99 }));
  const outcomes = [..."abxcd"].map((name, index) => submit(name, -index));
  expect(await settle()).toEqual(["abc", "x"]);
  runs[0].end([done, undefined, done]);
  expect(await outcomes[3]).toBe(done);
  expect(await settle()).toEqual(["abc", "x", "b"]);
});

test("a large group's slot has new work before its results are handed on", async () => {
  const { runs, settle, submit } = rig({ slots: 1 }, () => ({ group: "g", limit: 8 }));
  const [first] = [..."abcdefghi"].map((name, index) => submit(name, -index));
  await settle();
  runs[0].end(Array(8).fill(done));
  await first;
  expect(runs.map(({ names }) => names)).toEqual(["abcdefgh", "i"]);
});

test("stopping lets running actions end, and starts no more", async () => {
  const { runs, scheduler, settle, submit } = rig({ slots: 1 });
  const outcomes = [submit("a", 2), submit("b", 1)];
  await settle();
  scheduler.stop();
  runs[0].end([done]);
  expect(await Promise.all(outcomes)).toEqual([done, undefined]);
  expect(await settle()).toEqual(["a"]);
});
