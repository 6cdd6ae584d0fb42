// Takes each guard of the fast runner out of a copy of the source, and expects the runner's tests to notice.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { repository } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

/** A file of cli/clang, the guard, what takes its place, and a part of the name of the test that must fail. */
const guards = [
  ["compile-profile", "!frontend.direct ||", "", "called directly"],
  ["compile-profile", "!areKnownFlags(args)", "false", "debug information"],
  ["compile-profile", 'words.at(-1) !== "cl"', "false", "another language"],
  ["known-flags", "!llvmOptions.includes(args[++index]!)", "!++index", "an option of LLVM"],
  ["clang-runner", '!hasTelltale(profile.args.join("\\n"))', "true", "names the header"],
  ["clang-runner", "this.#texts.hasTelltale(path)", "false", "own name"],
  ["clang-runner", "this.#knowsByTwoFolders(read)", "false", "is a link"],
  ["clang-runner", "mirror?.climbsOut(path)", "false", "than there are folders"],
  ["mirror", 'view.stamp(objectBeside(real)) !== "absent"', "false", "neither hidden"],
  ["mirror", "view.realPath(folder) === folder", "true", "leaves the tree"],
  [
    "mirror",
    "of this.#view.glance(real))",
    "of this.#view.glance(real)) if (`${this.#staging.mounts.src}/`.startsWith(join(real, name, '/')) || real.startsWith(this.#staging.mounts.src!) || real === '/')",
    "beside the tree",
  ],
  [
    "preamble",
    "if (!headers.includes(angled ?? quoted!)) break;",
    "if (!headers.includes(angled ?? quoted!)) continue;",
    "a preamble is only",
  ],
  ["precompiled", "exit.failure || exit.output", "exit.failure", "a warning is not precompiled"],
  ["precompiled", "this.#hasOnlyKnownDirectives(path))", "true)", "the preprocessor acts on"],
  ["precompiled", ", ...tracingFlags", "", "prints nothing"],
  ["precompiled", "!this.#isShadowed(built, action, profile.folder)", "true", "shadows"],
  ["preamble-survey", "withoutSplices(header)", "header", "two parts"],
  ["preamble-survey", "!undefinesBuiltin.test(code)", "true", "one of clang's own macros"],
  ["preamble-survey", 'expanded.includes("@")', "false", "a count of its own"],
  ["preamble-survey", "knownAttributes.has(", "Boolean(", "unknown attribute"],
  ["preamble-survey", "declaration.test(statement)", "statement !== undefined", "a definition"],
  ["frontend-process", "exit.output && !speaksOf.includes(true)", "false", "names no source"],
  ["frontend-process", "speaksOf[index] ||", "", "a source with a warning gets"],
  ["frontend-process", "|| readsBlanked", "", "another source included"],
  [
    "frontend-process",
    "exit.failure || delivered.includes(false) || included.length !== compiles.length",
    "false",
    "error fails no other",
  ],
  ["batch-marks", 'object.metadataKinds.includes("srcloc")', "false", "inline assembly"],
  ["shared-context", "|| !object.hasBodies", "", "every function brings it"],
  ["shared-context", "|| object.hasNumberedStruct", "", "a struct"],
  ["shared-context", "|| previous.otherTables !== bare.otherTables", "", "synchronisation"],
  ["shared-context", "ordersConstantUses && object.hasCompoundConstant()", "false", "compound constant"],
  ["shared-context", "extraKind === undefined", "true", "a kind of metadata"],
  ["shared-context", "|| !object.attachesToFunction(extraKind)", "", "only an instruction"],
  [
    "shared-context",
    "(await baseline(extraKind))?.metadataKinds.join() === object.metadataKinds.join()",
    "true",
    "another order",
  ],
];

const copy = scratch();
for (const name of ["cli", "test", "targets", "dist", "package.json", "vitest.config.ts"])
  cpSync(join(repository, name), join(copy, name), { recursive: true });
symlinkSync(join(repository, "node_modules"), join(copy, "node_modules"));

test.each(guards)("%s without %s", async (name, guard, replacement, witness) => {
  const file = join(copy, "cli/clang", `${name}.ts`);
  const text = readFileSync(file, "utf8");
  expect(text).toContain(guard);
  writeFileSync(
    file,
    text.replace(guard, () => replacement),
  );
  try {
    const args = ["run", "--project", "long", "test/clang/clang-runner.long.test.ts", "-t", witness, "--reporter=json"];
    const { stdout } = await execa("node_modules/.bin/vitest", args, { cwd: copy, reject: false });
    expect(JSON.parse(stdout).numFailedTests).toBeGreaterThan(0);
  } finally {
    writeFileSync(file, text);
  }
});
