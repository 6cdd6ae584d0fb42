// The manual's shell examples that need real trees, libraries, devices or a server.
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { examplesOf, pages, pagesForAnyTree, runExamples } from "../docs/shell-examples.ts";
import { clcforgePath, repository } from "../support/cli.ts";
import { copyOf, patches } from "../support/patches.ts";
import { debianPackage, llvm, llvmSpirv, realCache, tree } from "../support/real.ts";
import { RemoteWorker } from "../support/remote-worker.ts";
import { scratch } from "../support/scratch.ts";

function patched() {
  const source = copyOf(19);
  patches[19]["a clang flag"](source);
  return source;
}

const runnable = pages.filter((page) => !pagesForAnyTree.includes(page) && examplesOf(page).length > 0);

test.each(runnable)("%s", async (page) => {
  const cwd = scratch();
  mkdirSync(join(cwd, "bin"));
  const links = {
    "bin/clcforge": clcforgePath,
    "bin/llvm-spirv-19": llvmSpirv(19),
    "bin/llvm-spirv-22": llvmSpirv(22),
    examples: join(repository, "examples"),
    libclc: page === "guides/patched-trees.md" ? patched() : tree("libclc-19"),
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, name));
  const worker = page === "guides/remote.md" ? await RemoteWorker.start() : undefined;
  try {
    await runExamples(page, {
      cwd,
      env: { PATH: `${cwd}/bin:${process.env.PATH}`, CLCFORGE_CACHE_DIR: realCache()[1] },
      replacing: {
        // The space leaves a staged copy of that folder alone. Debian's libclc 19 has no SPIR-V.
        " /usr/lib/clc": ` ${join(debianPackage(page === "guides/mesa.md" ? "libclc-15" : "libclc-19"), "usr/lib/clc")}`,
        "path/to/libclc": "libclc",
        "--llvm 17": `--llvm ${llvm(17)}`,
        ...(page === "reference/descriptions.md" && { "path/to/rocm-device-libs": tree("rocm") }),
        ...(worker && { "grpcs://cache.example.com/main": worker.grpc, "grpcs://build.example.com/main": worker.grpc }),
      },
    });
  } finally {
    await worker?.stop();
  }
});
