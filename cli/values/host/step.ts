// A program of its own, keyed by its digest: turns linked builtins into a shared library for the host.
//   LLVM-DIS OPT CLANG REQUEST BITCODE LIBRARY ANSWERS
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { machine } from "node:os";
import { runAsStep } from "../../support/step-program.ts";
import { compileRunnable, insist, run } from "../ir/blame.ts";
import type { RetargetRequest } from "../ir/request.ts";
import { HostModule } from "./module.ts";

const [disassembler, optimiser, clang, requestFile, bitcode, library, answersFile] = process.argv.slice(2) as [
  string,
  string,
  string,
  string,
  string,
  string,
  string,
];
const source = `${library}.ll`;

const commonFlags = [
  machine() === "x86_64" ? "-march=native" : "-mcpu=native",
  ...["-fPIC", "-Wno-override-module", "-shared", "-nostdlib", "-Wl,-z,defs"],
];
/** Only the code generator runs: an optimiser knows some builtins by name, and would test itself in their place. */
const testingFlags = ["-O1", "-Xclang", "-disable-llvm-passes"];
const timingFlags = ["-O3", "-fno-math-errno"];

async function main(): Promise<void> {
  const request = JSON.parse(readFileSync(requestFile, "utf8")) as RetargetRequest;
  insist(await run([disassembler, bitcode, "-o", source]), "llvm-dis");
  const module = new HostModule(readFileSync(source, "utf8"), request);
  const answers = new Map(request.calls.map((call) => [call, module.answer(call)]));
  const flags = [...commonFlags, ...(request.isTimed ? timingFlags : testingFlags)];
  await compileRunnable(answers, "the host", async (calls) => {
    const text = module.text(calls);
    writeFileSync(source, text);
    // Unoptimised code keeps every variable in memory, which makes it slow to compile and to run.
    const exit =
      text.includes(" = alloca ") && !request.isTimed
        ? await run([optimiser, "-passes=sroa", "-S", source, "-o", source])
        : undefined;
    return exit?.failure ? exit : run([clang, ...flags, source, "-lm", "-lc", "-o", library]);
  });
  rmSync(source);
  writeFileSync(answersFile, JSON.stringify([...answers.values()]));
}

await runAsStep(main);
