// clspv's marker, whose spelling changed in clang 19, on trees from either side of that.
import { join } from "node:path";
import { expect, test } from "vitest";
import { built } from "../support/cli.ts";
import { definitions } from "../support/ir.ts";
import { expectPolicy } from "../support/policies.ts";
import { llvm, realCache, tree } from "../support/real.ts";

const cells = [
  [17, 17, '"llvm.assume"="clspv_libclc_builtin"'],
  [17, 19, "!clspv_libclc_builtin"],
  [19, 16, '"llvm.assume"="clspv_libclc_builtin"'],
];

test.each(process.env.CLCFORGE_FULL_MATRIX ? cells : cells.slice(1, 2))(
  "libclc %i on clang %i has every builtin marked, as %s",
  async (release, major, spelling) => {
    const { out } = await built([tree(`libclc-${release}`), "--llvm", llvm(major), "-t", "clspv", ...realCache()]);
    const builtins = (await definitions(join(out, "clspv--.bc"), llvm(major))).filter(
      ({ name }) => !/__clc_/.test(name),
    );
    expect(builtins.length).toBeGreaterThan(5000);
    expectPolicy(builtins, "clspv");
    expect(builtins[0].line + builtins[0].attributes).toContain(spelling);
  },
);
