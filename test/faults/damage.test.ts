// Damaged state costs time, never a wrong library.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { coldWith, source, workplace } from "./project.ts";

const harms: Record<string, (whole: Buffer) => Uint8Array | undefined> = {
  "cut in half": (whole) => whole.subarray(0, whole.length >> 1),
  "cut to nothing": () => Buffer.alloc(0),
  zeroed: (whole) => Buffer.alloc(whole.length),
  "changed in one bit": (whole) => whole.with(whole.length >> 1, whole[whole.length >> 1]! ^ 1),
  deleted: () => undefined,
};

function harm(path: string, how: string) {
  const damaged = harms[how]!(readFileSync(path));
  if (damaged) writeFileSync(path, damaged);
  else rmSync(path);
}

const filesIn = (folder: string) =>
  (readdirSync(folder, { recursive: true }) as string[])
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

let place: Awaited<ReturnType<typeof workplace>>;
let probes: string[];
beforeAll(async () => {
  place = await workplace();
  probes = filesIn(place.cacheDir);
  await place.build();
});

test.each(Object.keys(harms))("an output that is %s is restored, with no tool run", async (how) => {
  // Twice, so that the record of a build with nothing to do is there to mislead.
  for (let round = 0; round < 2; round++) await place.build();
  for (const path of filesIn(place.outputDir)) harm(path, how);
  expect(await place.build()).toMatchObject({ library: await coldWith(), actions: { run: 0 } });
});

test("any one file of the cache may be damaged", async () => {
  const expected = await coldWith();
  const files = filesIn(place.cacheDir).filter((path) => !probes.includes(path));
  expect(files.length).toBeGreaterThan(15);
  for (const [index, path] of files.entries()) {
    harm(path, Object.keys(harms)[index % 4]!);
    rmSync(place.library);
    expect((await place.build()).library, path).toBe(expected);
  }
});

test.each(["cut to nothing", "changed in one bit"])(
  "objects that are %s are made again for the next link",
  async (how) => {
    for (const path of filesIn(join(place.cacheDir, "v1/blobs")))
      if (readFileSync(path, "latin1").startsWith("BC")) harm(path, how);
    const edit = { "lib/a.cl": source("a", how.length) };
    place.write(edit);
    expect(await place.build()).toMatchObject({ library: await coldWith(edit), actions: { run: 4 } });
  },
);

test("every file of the cache may be damaged at once, the toolchain's probes too", async () => {
  place.write({ "lib/a.cl": source("a", 3) });
  for (const path of filesIn(place.cacheDir)) harm(path, "zeroed");
  expect(await place.build()).toEqual({ library: await coldWith(), actions: { run: 4, cached: 0 } });
});
