// libclc 19's generic math, built for the host whole and in pieces, has the same interface and computes the same.
import { machine } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { built } from "../support/cli.ts";
import { definitions } from "../support/ir.ts";
import { llvmTool } from "../support/llvm.ts";
import { llvm, realCache, tree } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";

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

test("whole and in pieces, the results are the same bit for bit", async () => {
  const config = join(
    scratch({ "host.json": JSON.stringify({ version: 1, extends: "libclc-19", targets: { host } }) }),
    "host.json",
  );
  const outcomeOf = async (...args: string[]) => {
    const { outputs } = await built([
      tree("libclc-19"),
      "--llvm",
      llvm(19),
      "--config",
      config,
      "-t",
      "host",
      ...realCache(),
      ...args,
    ]);
    const exported = await definitions(outputs[0].path, llvm(19));
    const tries = exported.flatMap(({ name, line }) => {
      const [, type, parameters] =
        /(float|double) @_Z\d+(?!__clc)\w+?(f{1,3}|d{1,3})\((?:\1 [^,<]*(?:, )?)+\)/.exec(line) ?? [];
      const list = (each: (name: string) => string) =>
        `(${[..."xyz".slice(0, line.split(`${type} noundef %`).length - 1)].map(each).join()})`;
      return parameters ? `TRY(${name}, ${type}, ${list(() => type)}, ${list((argument) => argument)})\n` : [];
    });
    const cwd = scratch({ "functions.h": tries.sort().join("") });
    const program = join(import.meta.dirname, "incremental-host.c");
    const tool = (name: string, ...options: string[]) => execa(llvmTool(name, llvm(19)), options, { cwd });
    // Only what the program calls is compiled, and no optimiser runs on it again.
    const kept = `-internalize-public-api-list=${tries.map((line) => /\w+(?=,)/.exec(line)![0]).join()}`;
    await tool("opt", "-passes=internalize,globaldce", kept, outputs[0].path, "-o", "kept.bc");
    await tool(
      "llc",
      `-mtriple=${machine()}-linux-gnu`,
      "-relocation-model=pic",
      "-filetype=obj",
      "kept.bc",
      "-o",
      "kept.o",
    );
    await execa("gcc", ["-I.", "-O1", program, "kept.o", "-lm", "-o", "run"], { cwd });
    const interfaces = exported.map(({ name, attributes }) => name + attributes).sort();
    return { interfaces, results: (await execa("./run", { cwd })).stdout.split("\n") };
  };
  const [whole, pieces] = [await outcomeOf(), await outcomeOf("--incremental")];
  expect(whole.results.length).toBeGreaterThan(150);
  expect(whole.results.at(-1)).toBe("acos(0.5) = 1.04720");
  expect(pieces.results).toEqual(whole.results);
  expect(pieces.interfaces).toEqual(whole.interfaces);
});
