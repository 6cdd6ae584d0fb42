import { join } from "node:path";
import { expect, test } from "vitest";
import { spirvFlags } from "../../cli/plan/spirv-flags.ts";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { buildOf, project, projectWith, tryBuild } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

const targets = {
  one: { extends: "base" },
  spv: { extends: "base", steps: ["spirv"], flags: { "llvm-spirv": ["--spirv-ext=+SPV_KHR_a"] } },
};

/** What `plan` says of a description that is laid over a project of two targets. */
async function remarks(edits: object, ...args: string[]) {
  const root = project({ targets });
  const folder = scratch({
    "edit.json": JSON.stringify({ version: 1, extends: join(root, "clcforge.json"), ...edits }),
  });
  const { stderr, exitCode } = await clcforge([
    "plan",
    root,
    "--llvm",
    llvmPrefix,
    "--config",
    join(folder, "edit.json"),
    ...args,
  ]);
  expect(exitCode, stderr).toBe(0);
  return stderr.split("\n").filter((line) => line.includes("edit.json"));
}

test.each([
  [
    { targets: { spv: { flags: { backend: { add: ["-O1"] } } } } },
    "targets.spv.flags.backend",
    "llvm-spirv writes the SPIR-V",
  ],
  [{ targets: { spv: { flags: { opt: ["-O1"] } } } }, "targets.spv.flags.opt", "runs opt"],
  [{ everyTarget: { flags: { "llvm-as": ["-f"] } } }, "everyTarget.flags.llvm-as", "runs llvm-as"],
  [{ everyTarget: { flags: { clang: { remove: ["-absent"] } } } }, "everyTarget.flags.clang", "the same without it"],
  [{ families: { base: { flags: { "llvm-spirv": { add: ["-x"] } } } } }, "families.base.flags.llvm-spirv", ""],
  [{ everyTarget: { spirv: { extensions: { SPV_KHR_b: false } } } }, "everyTarget.spirv.extensions", ""],
  [
    { targets: { one: { when: [{ if: { llvm: ">1" }, flags: { backend: ["-x"] } }] } } },
    "targets.one.when[0].flags.backend",
    "back end",
  ],
])("%j changes no command, and is warned of", async (edits, key, cause) => {
  const lines = await remarks(edits);
  expect(lines).toEqual([expect.stringContaining(`edit.json:1: ${key}: this changes no command`)]);
  expect(lines[0]).toMatch(new RegExp(`warning: .*${cause}`));
});

test.each([
  { everyTarget: { flags: { opt: { add: ["-O1"] } } } },
  { everyTarget: { spirv: { extensions: { SPV_KHR_a: false } } } },
  { targets: { spv: { flags: { backend: ["-x"], "llvm-spirv": ["-y"] } } } },
  { targets: { spv: { when: [{ if: { spirvRoute: "backend" }, flags: { backend: { add: ["-x"] } } }] } } },
])("%j gets no remark", async (edits) => expect(await remarks(edits)).toEqual([]));

test("an edit that serves only other targets gets a note under --config, and nothing in a project's own file", async () => {
  const lines = await remarks({ everyTarget: { flags: { opt: { add: ["-O1"] } } } }, "-t", "spv");
  expect(lines).toEqual([expect.stringMatching(/^clcforge: \/.*runs opt$/)]);
  const { stderr } = await clcforge(["plan", project({ targets }), "--llvm", llvmPrefix, "-t", "spv"]);
  expect(stderr).not.toContain("no command");
});

test.each([
  [["--spirv-ext=+SPV_a,+SPV_b"], { SPV_a: false, SPV_c: true }, ["--spirv-ext=+SPV_b,+SPV_c"]],
  [["--spirv-ext=+SPV_a"], { SPV_a: false }, []],
  [["--spirv-ext=+all"], { SPV_a: false }, ["--spirv-ext=+all,-SPV_a"]],
  [[], { SPV_a: true }, ["--spirv-ext=+SPV_a"]],
])("%j with the extensions %j is %j on both routes", (given, extensions, wanted) => {
  const ofClang = (words: string[]) => ["-c", ...words.flatMap((word) => ["-mllvm", word])];
  const settings = { flags: { "llvm-spirv": given, backend: ofClang(given) }, spirv: { extensions } };
  expect(spirvFlags(settings, "translator")).toEqual(wanted);
  expect(spirvFlags(settings, "backend")).toEqual(ofClang(wanted));
});

test("an extension that is allowed shows in inspect and diff, and can be forbidden", async () => {
  const rootOf = (more: object) => projectWith({ steps: [{ linkonce: {} }, "spirv"], ...more });
  const spirv = { extensions: { SPV_KHR_linkonce_odr: true } };
  const [plain, extended] = await Promise.all(
    [{}, { spirv }].map(async (more) => (await buildOf(rootOf(more))).outputs[0].path),
  );
  expect((await clcforge(["inspect", extended])).stdout).toMatch(
    /Capabilities: +Addresses.*\nExtensions: +SPV_KHR_linkonce_odr/,
  );
  expect((await clcforge(["diff", plain, extended])).stdout).toMatch(/extensions\n.*\+ SPV_KHR_linkonce_odr/s);
  const { stderr, exitCode } = await tryBuild(rootOf({ spirv, checks: { spirvForbidden: ["SPV_KHR_*", "Linkage"] } }));
  expect(stderr).toMatch(/the capability Linkage, which its consumer cannot take.*the extension SPV_KHR_linkonce_odr/s);
  expect(exitCode).toBe(1);
});
