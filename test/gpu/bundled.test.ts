// `npm run test:gpu`: needs an NVIDIA GPU, and fails without one.
import { expect, test } from "vitest";
import { llvm } from "../support/real.ts";
import { tested } from "../support/values.ts";

const onGpu = (...args: string[]) =>
  tested(["--bundled", "-t", "nvptx64", "--llvm", llvm(22), "--on", "cuda", ...args]);

test("the whole bundled library passes", async () => {
  const { counts } = await onGpu();
  expect(counts.fail).toBe(0);
  expect(counts.pass).toBeGreaterThan(11_000);
});

test("so does every input of every builtin of one float", async () => {
  const storing = ["fract", "frexp", "lgamma_r", "modf", "sincos", "vstore*_half*"].map((name) => `${name}(float, *)`);
  const { counts, signatures } = await onGpu(
    "--exhaustive",
    ...["*(float)", ...storing].flatMap((each) => ["--filter", each]),
  );
  expect(counts.fail).toBe(0);
  expect(counts.pass).toBeGreaterThan(200);
  expect(signatures.filter(({ exhaustive }) => !exhaustive)).toEqual([]);
});
