import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { built, repository } from "../support/cli.ts";
import { llvm, tree } from "../support/real.ts";

// The digests of the three modules that Debian 12's libigc1 embeds.
const debian = {
  "IGCsize_t_32.bc": "f15b76fb299314921cb8ab2816e95ec03327f63440728ed900131514606742e2",
  "IGCsize_t_64.bc": "9777835f3f4fe705c4e49c68a228a92a00601c15d7b182acea7bf48ae0d7560d",
  "OCLBiFImpl.bc": "f4704a60985160062e27637cbfb0eb77cb9dd9a9431bfb8e9ba7bf1e9ab4dc45",
};

test("the IGC example builds Debian's modules byte for byte, and then has nothing to do", async () => {
  const args = [tree("igc"), "--config", join(repository, "examples/igc/clcforge.json"), "--llvm", llvm(14)];
  const { out } = await built(args);
  const digest = (name: string) =>
    createHash("sha256")
      .update(readFileSync(join(out, name)))
      .digest("hex");
  const modules = readdirSync(out).filter((name) => name.endsWith(".bc"));
  expect(Object.fromEntries(modules.map((name) => [name, digest(name)]))).toEqual(debian);

  expect((await built(args)).actions.run).toBe(0);
});
