// A program of its own, keyed by its digest: turns linked builtins into a shared library for the host.
//   LLVM-DIS CLANG REQUEST BITCODE LIBRARY ANSWERS FLAGS...
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { runAsStep } from "../../support/step-program.ts";
import { compileRunnable, insist, run } from "../ir/blame.ts";
import { readIr } from "../ir/ir.ts";
import type { RetargetRequest } from "../ir/request.ts";
import { Retargeter } from "../ir/retarget.ts";

const [disassembler, clang, requestFile, bitcode, library, answersFile, ...flags] = process.argv.slice(2) as [
  string,
  string,
  string,
  string,
  string,
  string,
  ...string[],
];
const source = `${library}.ll`;

async function main(): Promise<void> {
  const request = JSON.parse(readFileSync(requestFile, "utf8")) as RetargetRequest;
  insist(await run([disassembler, bitcode, "-o", source]), "llvm-dis");
  const retargeter = new Retargeter(readIr(readFileSync(source, "utf8")), request);
  const answers = new Map(request.calls.map((call) => [call, retargeter.answer(call)]));
  await compileRunnable(answers, "the host", (calls) => {
    writeFileSync(source, retargeter.text(calls));
    return run([clang, ...flags, source, "-lm", "-lc", "-o", library]);
  });
  rmSync(source);
  writeFileSync(answersFile, JSON.stringify([...answers.values()]));
}

await runAsStep(main);
