// Runs the outside validators on a library: LLVM's verifier for bitcode, spirv-val for SPIR-V.
import type { LibraryFile } from "../formats/library.ts";
import { InputError } from "../support/errors.ts";
import { type Invocation, runProgram } from "../support/run-program.ts";
import { wholeFinding } from "./check-library.ts";
import type { Finding } from "./expectations.ts";

/** opt for bitcode and spirv-val for SPIR-V. `tool` is undefined if it is not installed. */
export interface Validator extends Pick<Invocation, "signal" | "nested"> {
  readonly tool: string | undefined;
}

export interface Validation {
  findings: Finding[];
  /** Why a validator was not run, or could not judge. */
  notes: string[];
}

/** The validator reads the library's `file` by itself, and so works while the caller does. */
export async function validate(library: LibraryFile, file: string, validator: Validator): Promise<Validation> {
  // LLVM has no verifier for archives. Their members are verified in the library that is linked from them.
  if (library.format === "archive") return { findings: [], notes: [] };
  if (library.format === "spirv") return validateSpirv(library, file, validator);
  if (!validator.tool) return noted("opt is not installed, so the module was not verified");
  // With -disable-verify the verifier runs once, as the one pass, and not before and after it too.
  const complaint = await run(validator, ["-disable-verify", "-passes=verify", "-disable-output", file]);
  return judged("LLVM's verifier", complaint);
}

/** LLVM reads older bitcode, but fails obscurely on newer. */
export function requireReadable({ fileName, modules }: LibraryFile, major: number): void {
  const newer = modules.find(({ llvmMajor = 0 }) => llvmMajor > major);
  if (!newer) return;
  throw new InputError(
    `cannot read '${fileName}': ${newer.producer} wrote it, and the toolchain is LLVM ${major}; ` +
      `name LLVM ${newer.llvmMajor} or newer with --llvm`,
  );
}

async function validateSpirv(library: LibraryFile, file: string, spirvVal: Validator): Promise<Validation> {
  if (!spirvVal.tool) return noted("spirv-val is not installed, so the module was not validated; install spirv-tools");
  const complaint = await run(spirvVal, [file]);
  const { spirvExtensions = [], spirvVersion } = library.modules[0]!;
  // Capabilities come first in a module, so that is where spirv-val meets an extension that it does not know.
  if (spirvExtensions.length > 0 && complaint?.includes("Invalid capability operand")) {
    return noted(`spirv-val is too old for ${spirvExtensions.join(" or ")}, so the module was not validated`);
  }
  if (complaint?.includes("Invalid SPIR-V binary version")) {
    return noted(`spirv-val is too old for SPIR-V ${spirvVersion}, so the module was not validated`);
  }
  // LLVM's back end writes a struct's first index so, and later versions of spirv-val take it.
  if (/into a structure must be an OpConstant\.\s+%\w+ = OpConstantNull /.test(complaint ?? "")) {
    return noted("spirv-val is too old for OpConstantNull as an index, so the module was not validated");
  }
  return judged("spirv-val", complaint);
}

const noted = (note: string): Validation => ({ findings: [], notes: [note] });

function judged(validator: string, complaint: string | undefined): Validation {
  const findings =
    complaint === undefined ? [] : [wholeFinding("valid", `${validator} rejects it: ${complaint.split("\n")[0]}`)];
  return { findings, notes: [] };
}

/** The tool's complaint, if it has one. */
async function run({ tool, ...how }: Validator, args: string[]): Promise<string | undefined> {
  const { failure, output } = await runProgram({ ...how, command: [tool!, ...args], limits: { seconds: Infinity } });
  if (!failure) return undefined;
  // A tool that is killed or cannot start has said nothing about the library.
  if (!output.trim()) throw new InputError(`cannot run '${tool}': it ${failure}`);
  return output.trim().replace(`${tool}: `, "");
}
