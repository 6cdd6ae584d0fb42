// Debian has run upstream's build on this tree with this LLVM, which saves CI the minutes that it takes.
import { join } from "node:path";
import { test } from "vitest";
import { built } from "../support/cli.ts";
import { expectEqualLibraries } from "../support/equal.ts";
import { debianPackage, llvm, realCache, tree } from "../support/real.ts";
import { releaseArgs } from "../support/upstream.ts";

test("libclc 15's amdgcn equals Debian's", async () => {
  const file = "amdgcn--amdhsa.bc";
  const { out } = await built([...releaseArgs(15), ...realCache(), "--as-published", "-t", "amdgcn--amdhsa"]);
  const debians = join(debianPackage("libclc-15"), "usr/lib/clc", file);
  await expectEqualLibraries(join(out, file), debians, llvm(15), tree("libclc-15"));
});
