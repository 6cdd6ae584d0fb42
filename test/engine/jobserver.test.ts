import { closeSync, constants, existsSync, openSync, readFileSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { execa } from "execa";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { addressIn } from "../../cli/support/jobserver.ts";
import { built, clcforgePath, repository } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { scratch, seededCache } from "../support/scratch.ts";

/** Four generators. Each waits until `together` of them have started, and notes how many run beside it. */
function generators(together: number) {
  const state = scratch({ "started/.keep": "", "running/.keep": "" });
  const names = ["a", "b", "c", "d"];
  const run = (name: string) => [`${name}.cl`, { run: ["sh", "{src}/wait.sh", name], stdout: true }];
  const target = { triple: "spir--", sources: { first: names.map((name) => `${name}.cl`) } };
  const root = scratch({
    "clcforge.json": JSON.stringify({
      version: 1,
      targets: { t: { ...target, generators: Object.fromEntries(names.map(run)) } },
    }),
    "wait.sh": `cd ${state}; touch running/$1 started/$1
      while [ $(ls started | wc -l) -lt ${together} ]; do sleep 0.02; done
      sleep 0.1; ls running | wc -l >> counts; rm running/$1
      echo "int $1(void) { return 1; }"`,
  });
  const peak = () => Math.max(...readFileSync(join(state, "counts"), "utf8").trim().split("\n").map(Number));
  return { root, state, peak, args: [root, "--llvm", llvmPrefix, "-j4", "--time-limit", "60"] };
}

async function fifoWith(tokens: string) {
  const path = join(scratch(), "job server");
  await execa("mkfifo", [path]);
  const fifo = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  onTestFinished(() => closeSync(fifo));
  writeSync(fifo, tokens);
  const left = () => {
    const buffer = Buffer.alloc(16);
    writeSync(fifo, ".");
    return [...buffer.toString("latin1", 0, readSync(fifo, buffer) - 1)].sort().join("");
  };
  return { left, env: { MAKEFLAGS: ` -j --jobserver-auth=fifo:${path.replaceAll(" ", "\\ ")}` } };
}

test.each(["", "xy"])("a fifo with the tokens '%s' allows one job more, and gets them back", async (tokens) => {
  const [{ args, peak }, { env, left }] = [generators(tokens.length + 1), await fifoWith(tokens)];
  await built(args, { env });
  expect([peak(), left()]).toEqual([tokens.length + 1, tokens]);
});

test("an interrupted build stops waiting, and gives its tokens back", async () => {
  const [{ args, state }, { env, left }] = [generators(9), await fifoWith("x")];
  const command = [clcforgePath, "build", ...args, "-o", scratch(), "--cache-dir", seededCache()];
  const child = execa(process.execPath, command, { env, reject: false });
  const started = () => ["a", "b", "c", "d"].filter((name) => existsSync(join(state, "started", name)));
  await vi.waitUntil(() => started().length === 2, { timeout: 60_000 });
  child.kill("SIGINT");
  expect([(await child).exitCode, started().length, left()]).toEqual([130, 2, "x"]);
});

test("make's descriptors reach a build through the drop-in project, and make -n builds nothing", async () => {
  const [{ root, peak }, folder] = [generators(2), scratch()];
  const variables = [`-DLIBCLC_SOURCE_DIR=${root}`, `-DLLVM_DIR=${llvmPrefix}`, "-DCLCFORGE_BUILD_ARGS=-j4"];
  await execa("cmake", ["-S", join(repository, "cmake-compat"), "-B", folder, "-G", "Unix Makefiles", ...variables]);
  await execa("make", ["-n", "-C", folder]);
  expect(existsSync(join(folder, "t.bc"))).toBe(false);
  // make says so if a token is missing at its end.
  const { stderr } = await execa("make", ["-j2", "-C", folder]);
  expect([peak(), stderr]).toEqual([2, expect.not.stringContaining("jobserver")]);
});

test("descriptors that were not handed over are left alone, even where Node has pipes of those numbers", async () => {
  const bundle = join(scratch(), "jobserver.mjs");
  const entryPoints = [join(repository, "cli/support/jobserver.ts")];
  await build({ entryPoints, outfile: bundle, bundle: true, platform: "node", format: "esm" });
  const code = `import { Jobserver } from "${bundle}";
    const values = ["fifo:${bundle}", "fifo:${bundle}.gone", "-2,-2"];
    for (let read = 0; read < 24; read++) for (let write = 0; write < 24; write++) values.push(read + "," + write);
    console.log(values.filter((value) => Jobserver.open("--jobserver-auth=" + value)));`;
  expect((await execa(process.execPath, ["--input-type=module", "-e", code])).stdout).toBe("[]");
});

test("the last address before the user's variables counts, whatever its path holds", () => {
  expect(addressIn("k -j4 --jobserver-fds=3,4")).toEqual({ read: 3, write: 4 });
  expect(addressIn("--jobserver-auth=3,4 --jobserver-auth=-2,-2")).toBeUndefined();
  const escaped = (text: string) => text.replace(/[\\\s]/g, "\\$&");
  const holds = (fifo: string, noise: string) => {
    const flags = `--jobserver-auth=3,4 --jobserver-auth=fifo:${escaped(fifo)} -- ${noise} --jobserver-auth=5,6`;
    expect(addressIn(flags)).toEqual({ fifo });
  };
  fc.assert(fc.property(fc.string(), fc.string(), holds), { seed: 1 });
});
