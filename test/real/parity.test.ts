// Every library and alias equals upstream's own build. A sample by default; `npm run matrix` takes every cell.
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { built } from "../support/cli.ts";
import { expectEqualLibraries } from "../support/equal.ts";
import { llvm, realCache, tree } from "../support/real.ts";
import { releaseArgs, upstreamBuild } from "../support/upstream.ts";

type Cell = [release: number, targets: string, runtimeSubnormal?: true];

const triples = [
  "spirv64-unknown-vulkan",
  "spirv32-unknown-vulkan",
  "spirv64-unknown-unknown",
  "spirv32-unknown-unknown",
  "amdgcn-amd-amdhsa-llvm",
  "nvptx64-nvidia-cuda",
];
const sample: Cell[] = [
  [19, "spirv64-mesa3d-"],
  [23, "spirv32-unknown-vulkan"],
];
const matrix: Cell[] = [
  ...[15, 17].map((release): Cell => [release, "clspv--;clspv64--;amdgcn--amdhsa;spirv64-mesa3d-"]),
  ...[16, 18].map((release): Cell => [release, "clspv64--;amdgcn--amdhsa;spirv64-mesa3d-"]),
  ...[19, 21, 22].map((release): Cell => [release, "all"]),
  ...triples.map((triple): Cell => [23, triple]),
  [17, "clspv--", true],
  // Not 22, whose own build writes the two subnormal modules to the root of the file system.
  [21, "amdgcn--amdhsa", true],
];

/** What upstream delivers, without its intermediate files. */
function librariesIn(folder: string, targets: string) {
  const names = readdirSync(folder).flatMap((name) =>
    name === targets ? readdirSync(join(folder, name)).map((file) => `${name}/${file}`) : name,
  );
  return names
    .filter((name) => /\.(bc|spv|a)$/.test(name) && !/^(builtins\.|liblibclc)|\.linked\.bc$/.test(name))
    .sort();
}

test.each(process.env.CLCFORGE_FULL_MATRIX ? matrix : sample)(
  "libclc %i: %s %s",
  async (release, targets, runtimeSubnormal) => {
    const theirs = await upstreamBuild(release, targets, runtimeSubnormal ? ["-DENABLE_RUNTIME_SUBNORMAL=ON"] : []);
    const options = [
      ...releaseArgs(release),
      ...realCache(),
      "--as-published",
      "-t",
      targets,
      ...(runtimeSubnormal ? ["--runtime-subnormal"] : []),
    ];
    const { outputs, out, stderr, release: detected } = await built(options);
    expect(detected).toBe(String(release));
    expect(stderr).not.toContain("this tree's");
    const names = outputs.flatMap(({ path, aliases }) => [path, ...aliases]).map((path) => relative(out, path));
    expect(names.sort()).toEqual(librariesIn(theirs, targets));

    const source = tree(`libclc-${release}`);
    for (const name of names) await expectEqualLibraries(join(out, name), join(theirs, name), llvm(release), source);

    // The tree's own CMake gives the same commands, so the cache has every result.
    const followed = await built([...options, "--from-cmake"]);
    expect(followed.stderr).not.toContain("following this tree's CMake");
    const digests = (files) => files.map(({ library, sha256 }) => `${library} ${sha256}`).sort();
    expect(digests(followed.outputs)).toEqual(digests(outputs));
  },
);
