// The actions that turn some of a library's builtins into a shared library for this machine.
import { readFileSync } from "node:fs";
import { machine } from "node:os";
import { digestOf } from "../../support/digest.ts";
import { packageRoot } from "../../support/package-root.ts";
import { addLinked } from "../ir/linking.ts";
import type { Step } from "../ir/request.ts";
import type { Workbench } from "../place.ts";
import { ruleFiles } from "../rules/table.ts";

const stepFile = `${packageRoot}/dist/host-step.js`;

/** `identity` changes with anything that the code could depend on. */
export function processor(): { readonly name: string; readonly identity: string } {
  const text = readFileSync("/proc/cpuinfo", "utf8").split("\n\n")[0]!;
  const field = (names: string): string => (text.match(new RegExp(`(?<=^(?:${names})\\s*: ).*`, "gm")) ?? []).join(" ");
  const name = field("model name") || machine();
  return { name, identity: `${name} ${field("cpu family|model|flags|Features|CPU implementer|CPU part")}` };
}

export async function hostStep(bench: Workbench): Promise<Step> {
  const { toolchain } = bench;
  const [link, disassembler, optimiser, clang] = await Promise.all([
    toolchain.tool("llvm-link"),
    toolchain.tool("llvm-dis"),
    toolchain.tool("opt"),
    toolchain.tool("clang"),
  ]);
  const ownFiles = [stepFile, ...ruleFiles].map((path) => toolchain.prober.view.digest(path));
  const tool = {
    name: "clcforge-host-step",
    command: [process.execPath, stepFile, disassembler.command[0], optimiser.command[0], clang.command[0]],
    fingerprint: digestOf(
      [...ownFiles, disassembler.fingerprint, optimiser.fingerprint, clang.fingerprint, processor().identity].join(),
    ),
  };
  return {
    add(subject, name, folder, request) {
      const [code, answers] = [`out/${folder}/builtins.so`, `out/${folder}/answers.json`];
      const inputs = [
        bench.text(`${folder}/request.json`, JSON.stringify(request)),
        addLinked(bench, link, subject, name, folder, request.calls),
      ];
      const cost = 0.2 + request.calls.length / 200;
      bench.add({
        kind: "compile",
        subject: name,
        tool,
        cost,
        args: [...inputs, code, answers],
        inputs,
        outputs: [code, answers],
      });
      return { code, answers };
    },
  };
}
