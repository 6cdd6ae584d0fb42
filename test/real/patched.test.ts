// A patched tree installs what its own CMake installs. By default each tree is cut short and takes all patches at once;
// `npm run matrix` also takes each patch alone, and whole trees.
import { execa } from "execa";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clcforge, packageWithout } from "../support/cli.ts";
import { expectEqualLibraries } from "../support/equal.ts";
import { copyOf, patches, trim } from "../support/patches.ts";
import { llvm, realCache } from "../support/real.ts";
import { scratch } from "../support/scratch.ts";
import { configureUpstream, releaseArgs } from "../support/upstream.ts";

const isFull = Boolean(process.env.CLCFORGE_FULL_MATRIX);

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => !lstatSync(join(folder, name)).isDirectory())
    .sort();

async function expectSameInstall(
  release: number,
  source: string,
  configures: string[],
  program?: string,
  more: string[] = [],
) {
  const [theirs, ours] = [scratch(), scratch()];
  for (const targets of configures) {
    const folder = scratch();
    await configureUpstream(release, targets, folder, ["-DCMAKE_INSTALL_PREFIX=/usr"], source);
    await execa("prlimit", [`--as=${8 * 2 ** 30}`, "ninja", "-j2", "-C", folder, "install"], {
      env: { DESTDIR: theirs },
    });
  }
  const args = [
    "install",
    ...releaseArgs(release, source),
    ...realCache(),
    "-t",
    configures.join(),
    "--prefix",
    "/usr",
    "--as-published",
    // A tree that is cut short lacks most builtins, and the helpers of those that are left.
    ...["exports", "unresolved", "overloads"].flatMap((name) => ["--accept", name]),
    // The patched generator writes a plain function.
    ...["inlining", "mangled", "marker"].flatMap((kind) => ["--accept", `${kind}:generated`]),
  ];
  const { exitCode, stderr } = await clcforge([...args, ...more], { env: { DESTDIR: ours }, program });
  expect(exitCode, stderr).toBe(0);
  expect(filesIn(ours)).toEqual(filesIn(theirs));
  for (const name of filesIn(ours).filter((each) => !each.endsWith(".pc")))
    await expectEqualLibraries(join(ours, name), join(theirs, name), llvm(release), source);
  return stderr;
}

function configuresFor(release: number, hasNewTarget: boolean, isWhole = false) {
  const [usual, added] =
    release === 23
      ? [["spirv64-unknown-vulkan", "spirv64-unknown-unknown"], "nvptx-nvidia-cuda"]
      : [["spirv64-mesa3d-", isWhole ? "clspv--" : "amdgcn--"], "nvptx64-acme-cuda"];
  const targets = hasNewTarget && !isWhole ? [...usual, added] : usual;
  return release === 23 ? targets : [targets.join(";")];
}

const releases = [19, 22, 23];

test.each(
  releases.flatMap((release) => [[release, "cut short"] as const, ...(isFull ? [[release, "whole"] as const] : [])]),
)("libclc %i, %s, with every patch", async (release, size) => {
  const source = copyOf(release);
  if (size !== "whole") trim(source);
  for (const patch of Object.values(patches[release])) patch(source);
  const stderr = await expectSameInstall(release, source, configuresFor(release, true, size === "whole"));
  expect(stderr.match(/following this tree's CMake: .+/g)).toHaveLength(1);
});

const alone = releases.flatMap((release) => Object.keys(patches[release]).map((kind) => [release, kind] as const));

test.each(isFull ? alone : [[23, "a flag for one file"] as const])("libclc %i with %s", async (release, kind) => {
  const source = copyOf(release);
  trim(source);
  patches[release][kind](source);
  await expectSameInstall(release, source, configuresFor(release, kind === "a new target"), undefined, ["--no-verify"]);
});

test("libclc 23 builds with neither its description nor 22's, as a later release would", async () => {
  const source = copyOf(23);
  if (!isFull) trim(source);
  const triples = ["spirv64-unknown-vulkan", "spirv64-unknown-unknown", ...(isFull ? ["amdgcn-amd-amdhsa-llvm"] : [])];
  await expectSameInstall(23, source, triples, packageWithout("targets/libclc-22.json", "targets/libclc-23.json"), [
    // Nothing then knows these for defects of the release.
    ...["spirvVersion", "spirvForbidden:SPV_KHR_fma", "cycles"].flatMap((name) => ["--accept", name]),
  ]);
});
