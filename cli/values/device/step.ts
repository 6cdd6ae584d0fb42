// A program of its own, keyed by its digest: turns linked builtins into code that a device's driver takes.
//   LLVM-DIS COMMANDS REQUEST BITCODE CODE ANSWERS
// COMMANDS is JSON. In it {text}, {bitcode} and {sweeps} stand for files of the step's, {code} for its output, and
// {passes} for the flags that keep the optimiser off unless there are sweeps or times.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import type { Exit } from "../../support/run-program.ts";
import { runAsStep } from "../../support/step-program.ts";
import { compileRunnable, insist, run } from "../ir/blame.ts";
import { DeviceModule } from "./module.ts";
import type { DeviceRequest } from "./request.ts";

const [disassembler, commands, requestFile, linked, code, answersFile] = process.argv.slice(2) as [
  string,
  string,
  string,
  string,
  string,
  string,
];
const files = { "{text}": `${code}.ll`, "{bitcode}": `${code}.bc`, "{sweeps}": `${code}.c` };

async function main(): Promise<void> {
  const request = JSON.parse(readFileSync(requestFile, "utf8")) as DeviceRequest;
  insist(await run([disassembler, linked, "-o", files["{text}"]]), "llvm-dis");
  const module = new DeviceModule(readFileSync(files["{text}"], "utf8"), request);
  const answers = new Map(request.calls.map((call) => [call, module.answer(call)]));
  await compileRunnable(answers, "the device", async (calls) => {
    const sweeps = calls.flatMap(({ sweep }) => sweep ?? []).join("\n");
    writeFileSync(files["{text}"], module.text(calls));
    writeFileSync(files["{sweeps}"], sweeps);
    const words = new Map<string, string | string[]>(Object.entries({ ...files, "{code}": code }));
    words.set("{passes}", request.isTimed ? ["-O3"] : sweeps ? [] : ["-Xclang", "-disable-llvm-passes"]);
    let exit: Exit = { output: "" };
    for (const command of JSON.parse(commands) as string[][])
      if (!exit.failure) exit = await run(command.flatMap((word) => words.get(word) ?? word));
    return exit;
  });
  for (const file of Object.values(files)) rmSync(file, { force: true });
  writeFileSync(answersFile, JSON.stringify([...answers.values()]));
}

await runAsStep(main);
