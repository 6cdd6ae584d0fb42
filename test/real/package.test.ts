// clcforge as it reaches a user, away from this checkout: by the example workflow's tarball, and built offline.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { repository } from "../support/cli.ts";
import { realCache, required, tree } from "../support/real.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { checkOut, expectToBuild, run } from "./packaged.ts";

const workflowPath = join(repository, "examples/ci/libclc.yml");
const workflow = parse(readFileSync(workflowPath, "utf8"));

const artifacts = new Map<string, string>();

/** Runs a job's own commands. The actions that it uses are stood in for by copies. */
async function runJob(name: string, matrix: Record<string, string> = {}) {
  const fill = (text: string) => text.replace(/\$\{\{ matrix\.(\w+) \}\}/g, (_, key) => matrix[key]);
  const [cwd, outputs] = [scratch(), join(scratch({ outputs: "" }), "outputs")];
  const job = workflow.jobs[name];
  const env = Object.fromEntries(Object.entries<string>(job.env ?? {}).map(([key, value]) => [key, fill(value)]));
  for (const { run: script, uses = "", with: inputs } of job.steps) {
    if (script) await run(cwd, ["bash", "-eo", "pipefail", "-c", script], { ...env, GITHUB_OUTPUT: outputs });
    else if (uses.startsWith("actions/checkout") && !inputs) await checkOut(cwd);
    else if (uses.startsWith("actions/checkout")) {
      const source = tree(`libclc-${/\d+/.exec(inputs.ref)![0]}`);
      cpSync(source, join(cwd, inputs.path, "libclc"), { recursive: true, verbatimSymlinks: true });
    } else if (uses.startsWith("actions/upload-artifact")) artifacts.set(fill(inputs.name), join(cwd, inputs.path));
    else if (uses.startsWith("actions/download-artifact")) await run(cwd, ["cp", artifacts.get(inputs.name)!, "."]);
    else if (uses.startsWith("actions/cache")) await run(cwd, ["ln", "-s", realCache()[1], inputs.path]);
  }
  return { cwd, outputs: readFileSync(outputs, "utf8") };
}

test("actionlint passes the example workflow", () =>
  run(repository, [join(required("CLCFORGE_ACTIONLINT"), "bin/actionlint"), workflowPath]));

describe("the tarball that the workflow packs", () => {
  let matrix: Record<string, string>[];
  let tarball: string;

  beforeAll(async () => {
    const { cwd, outputs } = await runJob("plan");
    matrix = JSON.parse(outputs.replace(/^matrix=/, "")).include;
    tarball = join(
      cwd,
      "inputs",
      readdirSync(join(cwd, "inputs")).find((name) => name.endsWith(".tgz"))!,
    );
  });

  test("builds a cell of its matrix, whose upload can be installed", async () => {
    expect(matrix).toContainEqual({ release: "19", llvm: 19, target: "r600--" });
    const cell = matrix.find(({ release, target }) => release === "22" && target === "clspv--");
    const { cwd } = await runJob("build", cell);
    const from = artifacts.get("libclc-22-clspv--")!;
    const { stdout } = await run(cwd, ["node", "package/dist/clcforge.js", "install", "--from", from, "--prefix", "p"]);
    expect(stdout).toContain("p/share/clc/clspv--.bc");
  });

  test("runs, once unpacked, with nothing but node", async () => {
    const folder = scratch();
    await run(folder, ["tar", "xf", tarball]);
    expect(readdirSync(join(folder, "package"))).toEqual(expect.arrayContaining(["cmake-compat", "docs", "LICENSE"]));
    const command = [process.execPath, join(folder, "package/dist/clcforge.js")];
    await expectToBuild(command);
    expect((await run(folder, [...command, "init", "mine"])).stdout).toContain("mine/clcforge.json");
  });

  test("installs with npm, and its types need no other package", async () => {
    const cwd = scratch({ "package.json": '{ "type": "module" }' });
    await run(cwd, ["npm", "install", "--offline", tarball]);
    await expectToBuild([join(cwd, "node_modules/.bin/clcforge")]);
    const examples = readFileSync(join(repository, "docs/reference/api.md"), "utf8").matchAll(/^```ts\n(.*?)^```/gms);
    const files = Object.fromEntries([...examples].map(([, code], index) => [`example${index}.ts`, code]));
    files["wrong.ts"] = 'import { build } from "clcforge";\n// @ts-expect-error\nbuild({ inlining: "sometimes" });\n';
    writeFiles(cwd, files);
    const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
    await run(cwd, [join(repository, "node_modules/.bin/tsc"), ...options, ...Object.keys(files)]);
  });
});

test("builds from vendored packages with no registry, as the manual says", async () => {
  const clone = scratch();
  await checkOut(clone);
  const manual = readFileSync(join(repository, "docs/guides/packaging.md"), "utf8");
  const [fetching, ...building] = /^```bash\n(.*?)\n^```/ms.exec(manual)![1].split("\n");
  await run(clone, ["sh", "-c", fetching]);
  rmSync(join(clone, "node_modules"), { recursive: true });
  for (const line of building) await run(clone, ["sh", "-c", line]);
  expect(readdirSync(join(clone, "dist"))).toEqual(expect.arrayContaining(["share", "third-party-licences.txt"]));
  for (const tool of ["vitest", "eslint", "typescript"])
    expect(readdirSync(join(clone, "node_modules"))).not.toContain(tool);
  await run(clone, [process.execPath, "dist/clcforge.js", "targets", "--bundled"]);
});
