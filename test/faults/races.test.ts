// Files that change while a build reads them. That build may give either result, but must cache neither wrongly.
import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import type { BuildEvent } from "../../cli/index.ts";
import { scratch } from "../support/scratch.ts";
import { coldWith, common, type Files, generatedBy, source, workplace } from "./project.ts";
import { prefixWith } from "./toolchains.ts";

/** Does something once, after the build has taken its digests and before its first tool starts. */
function atFirstStart(act: () => void) {
  let done = false;
  return { onEvent: (event: BuildEvent) => void (event.type === "started" && !done && (done = true) && act()) };
}

test("a source edited just before its compile", async () => {
  // Alone, since under a precompiled header clang is given the text that the driver read.
  const alone = { "lib/SOURCES": "b.cl\n" };
  const place = await workplace(alone);
  await place.build(atFirstStart(() => place.write({ "lib/b.cl": source("b", 5) })));
  place.write({ "lib/b.cl": source("b", 3) });
  expect((await place.build()).library).toBe(await coldWith(alone));
});

test("a header edited between its precompiling and a later batch", async () => {
  const more = Object.fromEntries(["d", "e", "f"].map((name) => [`more/${name}.cl`, source(name, 3)]));
  const place = await workplace(more);
  const edit = { "include/common.h": common(2) };
  let started = 0;
  await place.build({ onEvent: (event) => void (event.type === "started" && ++started === 4 && place.write(edit)) });
  expect((await place.build()).library).toBe(await coldWith({ ...more, ...edit }));
});

test("a program of the tree's edited just before it runs", async () => {
  const script = (value: number) => `#!/bin/sh\necho 'int f(void) { return ${value}; }'\n`;
  const place = await workplace(generatedBy(script(1), { run: ["./make.sh"] }));
  chmodSync(join(place.root, "make.sh"), 0o755);
  const raced = await place.build(atFirstStart(() => place.write({ "make.sh": script(2) })));
  place.write({ "make.sh": script(1) });
  expect((await place.build()).library).not.toBe(raced.library);
});

// This clang runs a test's script just before, or just after, its next compile.
const hooks = scratch();
const hook = (name: string) =>
  `case "$*" in *src/lib/a.cl*) [ ! -e ${hooks}/${name} ] || { sh -e ${hooks}/${name}; rm ${hooks}/${name}; sleep 0.03; } ;; esac`;
const llvm = prefixWith({ clang: `${hook("before")}\n"$REAL" "$@" || exit\n${hook("after")}` });
const one = { "lib/SOURCES": "a.cl\n", "spare/base.h": "#define BASE 200\n", "first/.keep": "" };
const otherBase = { "include/deep/base.h": "#define BASE 200\n" };
const asking = { "lib/a.cl": '#if __has_include("maybe.h")\nint maybe(void) { return 1; }\n#endif\n' };

test.each<[string, { before?: string; after?: string; later?: string; start?: Files; end: Files }]>([
  ["a header edited just after it was read", { after: "cp spare/base.h include/deep/", end: otherBase }],
  [
    "a link retargeted just after it was followed",
    { after: "ln -sf ../choices/2/value.h include/chosen.h", end: { "choices/1/value.h": "#define CHOSEN 2\n" } },
  ],
  ["a folder swapped just after it was read", { after: "mv include/deep old; mv spare include/deep", end: otherBase }],
  [
    "a header shadowed just after it was read",
    { after: "mkdir first/deep; cp spare/base.h first/deep/", end: otherBase },
  ],
  [
    "a link that is turned and turned back",
    {
      before: "ln -sf ../choices/2/value.h include/chosen.h",
      after: "ln -sf ../choices/1/value.h include/chosen.h",
      end: {},
    },
  ],
  [
    "an optional header that appears just after it was asked for",
    { start: asking, after: "touch first/maybe.h", end: { "first/maybe.h": "" } },
  ],
  [
    "an optional header that comes and goes",
    { start: asking, before: "touch first/maybe.h", later: "rm first/maybe.h", end: {} },
  ],
])("%s", async (_, { start, end, later, ...scripts }) => {
  const place = await workplace({ ...one, ...start }, llvm);
  // An earlier state of the cache has the build look at the headers before the compile, as a rebuild does.
  if (scripts.before) {
    await place.build();
    place.write({ "lib/a.cl": `${start?.["lib/a.cl"] ?? source("a", 3)}\n` });
  }
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(hooks, name), `cd '${place.root}'; ${script}`);
  await place.build();
  expect(existsSync(join(hooks, "before")) || existsSync(join(hooks, "after"))).toBe(false);
  if (later) await execa("sh", ["-c", later], { cwd: place.root });
  expect((await place.build()).library).toBe(await coldWith({ ...one, ...start, ...end }));
});

test("an optional header that appears under the fast runner, after its folder was listed", async () => {
  const place = await workplace({ ...one, ...asking });
  await place.build();
  place.write({ "lib/a.cl": `${asking["lib/a.cl"]}\n` });
  await place.build(atFirstStart(() => place.write({ "lib/maybe.h": "" })));
  rmSync(join(place.root, "lib/maybe.h"));
  expect((await place.build()).library).toBe(await coldWith({ ...one, ...asking }));
});
