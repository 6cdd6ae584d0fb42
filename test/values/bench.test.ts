// What `bench` makes of the rounds that it has timed, and what it prints. No test here rests on a real time.
import { expect, test } from "vitest";
import { benchResultOf } from "../../cli/values/timing/timings.ts";
import { clcforge, jsonOf } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { libraryOf } from "../support/values.ts";

function changeBetween(own: number[], other: number[]) {
  const sides = ["own", "other"].map((kernel) => ({ signature: "sin(float)", kernel, code: kernel }));
  const { timings, means } = benchResultOf({
    on: "host",
    device: "a processor",
    libraries: [],
    rows: [{ type: "float", range: "", sides }],
    rounds: new Map(Object.entries({ own, other })),
    failures: new Map(),
  });
  return [timings[0].change, means.all];
}

test.each([
  ["ten times the time", [10, 10.2, 11], [1, 1.02, 1.1], "slower", 10],
  ["half the time", [1, 1, 1.01], [2, 2.01, 2], "faster", 0.5],
  ["a small steady difference", [1.05, 1.05, 1.05], [1, 1, 1], "same", 1.05],
  ["a difference within the spread", [1.5, 2, 2.5], [1, 1.2, 1.4], "same", 1.5],
  ["a difference that one round reverses", [2, 2, 2], [1, 1, 3], "same", 2],
])("%s", (_, own, other, change, ratio) => {
  expect(changeBetween(own, other)).toEqual([change, ratio]);
});

const library = libraryOf(
  "B float radians(float x) { return x * 0x1.1df46ap-6f; } B uint4 hadd(uint4 x, uint4 y) { return (x + y) / 2; }",
);
const args = [library, "--llvm", llvmPrefix];

test("each builtin gets a time, a size and its range, and a library does not differ from itself", async () => {
  const { timings } = JSON.parse((await jsonOf("bench", [...args, "--against", library, "--range", "1:2"])).stdout);
  const timed = { seconds: expect.any(Number), instructions: expect.any(Number), change: "same" };
  expect(timings).toMatchObject([
    { signature: "hadd(uint4, uint4)", ...timed },
    { signature: "radians(float)", range: "1 to 2", ...timed },
  ]);
});

test.each([
  [["--filter", "radian"], /did you mean 'radians'/],
  [["--range", "2:1"], /--range/],
  [["--on", "cuda", "--kit", "kit"], /nvptx64/],
])("%j is refused", async (more, message) => {
  expect(await clcforge(["bench", ...args, ...more])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});
