// The actions that turn some of a library's builtins into code for a device's driver, and that make the programs
// which run it.
import { digestOf } from "../../support/digest.ts";
import { packageRoot } from "../../support/package-root.ts";
import { addProgram, harnessFiles, hostCompiler } from "../harness.ts";
import { addLinked } from "../ir/linking.ts";
import type { Step } from "../ir/request.ts";
import type { TestSubject, Workbench } from "../place.ts";
import { ruleFiles } from "../rules/table.ts";
import type { DeviceCall, DeviceRequest } from "./request.ts";
import type { Route } from "./route.ts";

const stepFile = `${packageRoot}/dist/device-step.js`;

/** Each driver has a source of its name. */
export const driverSources = ["driver", "cuda", "host", "mesa", "opencl"].map((name) => `device/${name}`);

/** The programs' further sources. Neither needs MPFR. */
const sourcesOf = {
  run: "device/run device/files device/calls device/sieve edges inputs job number samples screen verdict".split(" "),
  time: ["device/time", "device/files"],
};

/** Gives the staged path of a program, which its own source in harness/device/ explains. */
export async function addDeviceProgram(bench: Workbench, name: keyof typeof sourcesOf): Promise<string> {
  const headers = [...harnessFiles(), ...harnessFiles("device/")].filter((path) => !path.endsWith(".c"));
  const sources = [...driverSources, ...sourcesOf[name]].map((source) => `harness/${source}.c`);
  const compiler = await hostCompiler(bench.toolchain.prober, bench.toolchain.clang);
  // The host's timed kernels may need the harness's conversions of halves.
  const ofHalves = name === "time" ? ["harness/halves.c"] : [];
  return addProgram(bench, compiler, name, [...headers, ...sources, ...ofHalves], name === "time" ? ["-rdynamic"] : []);
}

export async function deviceStep(bench: Workbench, route: Route, { bitcode }: TestSubject): Promise<Step<DeviceCall>> {
  if (route.consumer) {
    return {
      add: (_, __, folder, { calls }, signatures) => ({
        code: bench.text(`${folder}/kernels.cl`, route.sourceOf(signatures, calls)),
        answers: bench.text(`${folder}/answers.json`, JSON.stringify(calls.map(() => ({})))),
      }),
    };
  }
  const { toolchain } = bench;
  const [link, disassembler, { commands, fingerprints, dialect }] = await Promise.all([
    toolchain.tool("llvm-link"),
    toolchain.tool("llvm-dis"),
    route.compiler(bench, bitcode.file.modules[0]!.triple ?? ""),
  ]);
  const flags = commands.flat().filter((word) => !word.startsWith("/"));
  const ownFiles = [stepFile, ...ruleFiles].map((path) => toolchain.prober.view.digest(path));
  const tool = {
    name: "clcforge-device-step",
    command: [process.execPath, stepFile, disassembler.command[0], JSON.stringify(commands)],
    fingerprint: digestOf([...ownFiles, disassembler.fingerprint, ...fingerprints, ...flags].join()),
  };
  const sweepHeaders = [...harnessFiles(), ...harnessFiles("device/")].filter((path) =>
    /\/(estimate|inputs|job|operand|sweep|swept)\.h$/.test(path),
  );
  return {
    add(subject, name, folder, common) {
      const { calls } = common;
      const [code, answers] = [`out/${folder}/code`, `out/${folder}/answers.json`];
      const request = bench.text(
        `${folder}/request.json`,
        JSON.stringify({ ...common, isNative: false, dialect } satisfies DeviceRequest),
      );
      const linked = addLinked(bench, link, subject, name, folder, calls);
      const inputs = [request, linked, ...(calls[0]?.sweep ? sweepHeaders : [])];
      const cost = 0.3 + calls.length / 100;
      bench.add({
        kind: "compile",
        subject: name,
        tool,
        cost,
        args: [request, linked, code, answers],
        inputs,
        outputs: [answers, code],
      });
      return { code, answers };
    },
  };
}
