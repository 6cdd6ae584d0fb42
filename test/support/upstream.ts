// Upstream's own CMake build of a libclc release: the oracle for the tests, and the peer for the benchmark.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { llvm, llvmSpirv, required, tree } from "./real.ts";

/** The first release with one CMake build for each triple. */
const firstPerTriple = 23;

/** The version of llvm-spirv that goes with a release; none is packaged for 16 to 18 or for 23. */
export function translatorFor(release: number): string | undefined {
  return release === 23 ? undefined : llvmSpirv([16, 17, 18].includes(release) ? 19 : release);
}

/** The options that give clcforge the tree and the tools that `configureUpstream` takes. */
export function releaseArgs(release: number, source: string = tree(`libclc-${release}`)): string[] {
  const translator = translatorFor(release);
  return [source, "--llvm", llvm(release), ...(translator ? ["--llvm-spirv", translator] : [])];
}

/** `targets` is `all` or a `;` list; from 23 on, one triple. */
export async function configureUpstream(
  release: number,
  targets: string,
  folder: string,
  extra: string[] = [],
  source: string = tree(`libclc-${release}`),
): Promise<void> {
  const prefix = llvm(release);
  const chosen =
    release < firstPerTriple
      ? [`-DLIBCLC_TARGETS_TO_BUILD=${targets}`]
      : [
          `-DLLVM_DEFAULT_TARGET_TRIPLE=${targets}`,
          `-DCMAKE_CLC_COMPILER=${prefix}/bin/clang`,
          "-DLLVM_INCLUDE_TESTS=OFF",
        ];
  const translator = translatorFor(release);
  mkdirSync(folder, { recursive: true });
  // Test files run at once, and two may want the same build.
  await execa("flock", [
    folder,
    "cmake",
    ...["-S", source, "-B", folder, "-G", "Ninja", "-Wno-dev", "-DCMAKE_BUILD_TYPE=Release"],
    ...[`-DCMAKE_PREFIX_PATH=${prefix}`, `-DLLVM_DIR=${prefix}/lib/cmake/llvm`],
    translator ? `-DLLVM_SPIRV=${translator}` : "-DLIBCLC_USE_SPIRV_BACKEND=ON",
    ...chosen,
    ...extra,
  ]);
}

/** The folder of a finished build. It is kept under CLCFORGE_REFERENCE_DIR, since it takes minutes to make. */
export async function upstreamBuild(release: number, targets: string, extra: string[] = []): Promise<string> {
  const folder = join(
    required("CLCFORGE_REFERENCE_DIR"),
    [release, targets, ...extra].join("_").replace(/[^\w-]/g, "_"),
  );
  const finished = join(folder, "finished");
  if (existsSync(finished)) return folder;
  await configureUpstream(release, targets, folder, extra);
  // The SPIR-V back end can take all memory.
  await execa("flock", [folder, "prlimit", `--as=${8 * 2 ** 30}`, "ninja", "-C", folder]);
  writeFileSync(finished, "");
  return folder;
}
