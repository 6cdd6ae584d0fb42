// Disks that refuse. A limit on file sizes stands for a full one here; test/real/field-reports.test.ts mounts real ones.
import fs, { lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import type { BuildEvent } from "../../cli/index.ts";
import { clcforge, clcforgePath } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { coldWith, common, description, workplace } from "./project.ts";

const edit = { "include/common.h": common(2) };
const withFilesUnder = (bytes: number, args: string[]) =>
  execa("prlimit", [`--fsize=${bytes}`, process.execPath, clcforgePath, ...args], { reject: false });

function warnings() {
  const said: string[] = [];
  return { said, onEvent: (event: BuildEvent) => void (event.type === "warning" && said.push(event.message)) };
}

test("a cache that cannot be made costs one warning", async () => {
  const [place, { said, onEvent }] = [await workplace(), warnings()];
  const cacheDir = join(place.root, "clcforge.json/cache");
  expect((await place.build({ cacheDir, onEvent })).library).toBe(await coldWith());
  expect(said).toEqual([expect.stringContaining(`cannot write to the cache '${cacheDir}'`)]);
});

test("a cache that cannot be written still gives hits, and one warning", async () => {
  const [place, { said, onEvent }] = [await workplace(), warnings()];
  await place.build();
  // Permissions would not stop root.
  rmSync(join(place.cacheDir, "v1/partial"), { recursive: true });
  writeFileSync(join(place.cacheDir, "v1/partial"), "");
  const reordered = { "lib/SOURCES": "c.cl\nb.cl\na.cl\n" };
  place.write(reordered);
  expect(await place.build({ onEvent })).toEqual({
    library: await coldWith(reordered),
    actions: { run: 1, cached: 3 },
  });
  expect(said).toEqual([expect.stringContaining("cannot write to the cache")]);
});

test("a disk that fills under the tools, or under the output, leaves the earlier library whole", async () => {
  const place = await workplace();
  const { library: earlier } = await place.build();
  place.write(edit);
  for (const cause of ["not built", `cannot write '${place.library}'`]) {
    const { exitCode, stderr } = await withFilesUnder(1024, place.args);
    expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining(cause) });
    expect(readFileSync(place.library, "base64")).toBe(earlier);
    expect(readdirSync(place.outputDir).filter((name) => name.includes("partial"))).toEqual([]);
    // Into another folder, so that the second round finds everything cached and has only the output to write.
    expect((await place.build({ outputDir: scratch() })).library).toBe(await coldWith(edit));
  }
});

test("a temporary folder that cannot be used is named", async () => {
  const place = await workplace();
  const TMPDIR = join(place.root, "missing");
  const { exitCode, stderr } = await clcforge(place.args, { env: { TMPDIR } });
  expect(stderr).toContain(`cannot work in the temporary folder '${TMPDIR}'`);
  expect(exitCode).toBe(1);
});

test("on a disk without links an alias is a copy, and follows its library", async () => {
  const place = await workplace({ "clcforge.json": description({ devices: { big: ["small"] } }) });
  const { symlinkSync } = fs;
  const refusing = vi.spyOn(fs, "symlinkSync").mockImplementation((target, path) => {
    if (String(path).startsWith(place.outputDir)) throw Object.assign(new Error("no links"), { code: "EPERM" });
    symlinkSync(target, path);
  });
  syncBuiltinESMExports();
  try {
    for (const change of [{}, edit]) {
      place.write(change);
      const [{ library }, alias] = [await place.build(), join(place.outputDir, "small-gpu.bc")];
      expect([lstatSync(alias).isFile(), readFileSync(alias, "base64")]).toEqual([true, library]);
    }
  } finally {
    refusing.mockRestore();
    syncBuiltinESMExports();
  }
});
