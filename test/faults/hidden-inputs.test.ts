// What a result depends on besides the files that its tool reports.
import { join } from "node:path";
import { expect, test } from "vitest";
import { coldWith, description, type Files, generatedBy, workplace } from "./project.ts";

const one = { "lib/SOURCES": "a.cl\n" };
const flagged = (flag: string) => description({ flags: { clang: ["-cl-no-stdinc", flag] } });
const optional = "#if HAS(<maybe.h>)\nint maybe(void) { return 1; }\n#endif\n";

test.each<[string, Files, Record<string, string>]>([
  ["a macro for __has_include", { "lib/a.cl": `#define HAS __has_include\n${optional}` }, { "include/maybe.h": "" }],
  [
    "__has_include in a flag",
    { "clcforge.json": flagged("-DHAS(x)=__has_include(x)"), "lib/a.cl": optional },
    { "include/maybe.h": "" },
  ],
  [
    "a file that m4 sought in vain",
    {
      "clcforge.json": description({
        rules: { ".m4": { run: ["m4", "-I{src}/lib", "{input}"], stdout: true, includes: "m4", produces: ".cl" } },
      }),
      "lib/SOURCES": "a.m4\n",
      "lib/a.m4": "int a(void) { return 1; }\nsinclude(`maybe.m4')",
    },
    { "lib/maybe.m4": "int maybe(void) { return 1; }\n" },
  ],
  [
    "a later rule of a Make fragment",
    {
      ...generatedBy('cat src/lib/body.txt; printf "# made\\nx: src/make.sh\\nx: src/lib/body.txt\\n" >$1', {
        run: ["sh", "{src}/make.sh", "{depfile}"],
        includes: "make",
      }),
      "lib/body.txt": "int a(void) { return 1; }\n",
    },
    { "lib/body.txt": "int a(void) { return 2; }\n" },
  ],
])("%s", async (_, files, change) => {
  const place = await workplace({ ...one, ...files });
  const first = await place.build();
  place.write(change);
  const { library } = await place.build();
  expect(library).not.toBe(first.library);
  expect(library).toBe(await coldWith({ ...one, ...files, ...change }));
});

test("a response file among the user's flags", async () => {
  const place = await workplace({ ...one, "flags.rsp": "-UFLAG -DFLAG=2" });
  const clangArgs = [`@${join(place.root, "flags.rsp")}`];
  await place.build({ clangArgs });
  place.write({ "flags.rsp": "-UFLAG -DFLAG=3" });
  expect((await place.build({ clangArgs })).library).toBe(await coldWith(one, { clangArgs: ["-UFLAG", "-DFLAG=3"] }));
});

test.each<[string, Files]>([
  ["a source", { "lib/a.cl": "__constant char when[] = __TIME__;\n" }],
  ["a flag", { "clcforge.json": flagged("-DWHEN=__TIME__"), "lib/a.cl": "__constant char when[] = WHEN;\n" }],
])("the clock in %s is never cached", async (_, files) => {
  const place = await workplace({ ...one, ...files });
  await place.build();
  expect((await place.build()).actions.run).toBeGreaterThan(0);
});
