// Runs the outside validators on a library: LLVM's verifier for bitcode, spirv-val for SPIR-V.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inTemporaryFolder } from "../disk/temporary.ts";
import type { LibraryFile } from "../formats/library.ts";
import { withPlainZeros } from "../formats/spirv-zeros.ts";
import { InputError } from "../support/errors.ts";
import { type Invocation, runProgram } from "../support/run-program.ts";
import { wholeFinding } from "./check-library.ts";
import type { Finding } from "./expectations.ts";

/** opt for bitcode and spirv-val for SPIR-V. `tool` is undefined if it is not installed. */
export interface Validator extends Pick<Invocation, "signal" | "nested"> {
  readonly tool: string | undefined;
}

/**
 * Gives a finding `valid` if the validator rejects the library, or `unvalidated` if it could not judge. The validator reads
 * the library's `file` by itself, and so works while the caller does.
 */
export async function validate(library: LibraryFile, file: string, validator: Validator): Promise<Finding[]> {
  // LLVM has no verifier for archives. Their members are verified in the library that is linked from them.
  if (library.format === "archive") return [];
  if (library.format === "spirv") return validateSpirv(library, file, validator);
  if (!validator.tool) return unvalidated("opt is not installed", "install LLVM's tools");
  // With -disable-verify the verifier runs once, as the one pass, and not before and after it too.
  const complaint = await run(validator, ["-disable-verify", "-passes=verify", "-disable-output", file]);
  return judged("LLVM's verifier", complaint);
}

async function validateSpirv(library: LibraryFile, file: string, spirvVal: Validator): Promise<Finding[]> {
  if (!spirvVal.tool) return unvalidated("spirv-val is not installed", "install spirv-tools");
  let complaint = await run(spirvVal, [file]);
  // LLVM's back end writes a struct's first index so, and only later versions of spirv-val take it.
  if (/into a structure must be an OpConstant\.\s+%\w+ = OpConstantNull /.test(complaint ?? "")) {
    complaint = await inTemporaryFolder((folder) => {
      writeFileSync(join(folder, "library.spv"), withPlainZeros(library.bytes));
      return run(spirvVal, [join(folder, "library.spv")]);
    });
  }
  const { spirvExtensions = [], spirvVersion } = library.modules[0]!;
  const advice = "put a newer one first on the PATH";
  // Capabilities come first in a module, so that is where spirv-val meets an extension that it does not know.
  if (spirvExtensions.length > 0 && complaint?.includes("Invalid capability operand"))
    return unvalidated(`spirv-val is too old for ${spirvExtensions.join(" or ")}`, advice);
  if (complaint?.includes("Invalid SPIR-V binary version"))
    return unvalidated(`spirv-val is too old for SPIR-V ${spirvVersion}`, advice);
  return judged("spirv-val", complaint);
}

export function unvalidated(cause: string, advice: string): Finding[] {
  return [wholeFinding("unvalidated", `${cause}, so the module was not validated; ${advice}`)];
}

function judged(validator: string, complaint: string | undefined): Finding[] {
  return complaint === undefined ? [] : [wholeFinding("valid", `${validator} rejects it: ${complaint.split("\n")[0]}`)];
}

/** The tool's complaint, if it has one. */
async function run({ tool, ...how }: Validator, args: string[]): Promise<string | undefined> {
  const { failure, output } = await runProgram({ ...how, command: [tool!, ...args], limits: { seconds: Infinity } });
  if (!failure) return undefined;
  // A tool that is killed or cannot start has said nothing about the library.
  if (!output.trim()) throw new InputError(`cannot run '${tool}': it ${failure}`);
  return output.trim().replace(`${tool}: `, "");
}
