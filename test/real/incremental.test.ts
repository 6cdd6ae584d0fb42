// libclc 19's generic math, built for the host whole and in pieces, has the same interface and computes the same.
import { join } from "node:path";
import { expect, test } from "vitest";
import { built } from "../support/cli.ts";
import { definitions } from "../support/ir.ts";
import { llvm, realCache, tree } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { tested } from "../support/values.ts";

const host = {
  extends: "gpu",
  // The host's ABI would pass vectors to LLVM's intrinsics as other types, so the host comes in at code generation.
  triple: "spir64--",
  variables: { define: "CLC_HOST" },
  sources: {
    exclude: ["generic/lib/@(async|atomic|cl_khr_*|geometric|image|misc|workitem)/**", "generic/lib/shared/v*"],
  },
  flags: { clang: { add: [["-Xclang", "-cl-ext=-cl_khr_fp16"]] } },
  steps: ["opt"],
  checks: { skip: true },
};

test("whole and in pieces, every signature has the same verdict, errors and worst inputs", async () => {
  const config = join(
    scratch({ "host.json": JSON.stringify({ version: 1, extends: "libclc-19", targets: { host } }) }),
    "host.json",
  );
  const outcomeOf = async (...args: string[]) => {
    const common = ["--llvm", llvm(19), ...realCache()];
    const { outputs } = await built([tree("libclc-19"), "--config", config, "-t", "host", ...common, ...args]);
    const exported = await definitions(outputs[0].path, llvm(19));
    const { signatures } = await tested([outputs[0].path, ...common]);
    return { interfaces: exported.map(({ name, attributes }) => name + attributes).sort(), signatures };
  };
  const [whole, pieces] = [await outcomeOf(), await outcomeOf("--incremental")];
  expect(whole.signatures.filter(({ verdict }) => verdict === "pass").length).toBeGreaterThan(4000);
  // A conversion that is out of range is undefined, so what comes of it may change with the optimiser's view.
  const telling = ({ signatures }) =>
    signatures.map((each) => (each.family.startsWith("convert_") && each.verdict === "fail" ? each.signature : each));
  // Wrong math must be wrong in the same way too, so there has to be some to compare.
  expect(telling(whole).filter(({ verdict }) => verdict === "fail").length).toBeGreaterThan(10);
  expect(telling(pieces)).toEqual(telling(whole));
  expect(pieces.interfaces).toEqual(whole.interfaces);
});
