// Checks libraries that exist already, whoever built them.
import { join } from "node:path";
import { openToRead } from "../../builder/open-workspace.ts";
import type { PlanningOptions } from "../../builder/options.ts";
import { openSurroundings } from "../../builder/surroundings.ts";
import { acceptOptions, nameOf } from "../../checks/acceptance.ts";
import { checkDataLayout } from "../../checks/data-layout.ts";
import type { Expectations, Finding } from "../../checks/expectations.ts";
import { describeAccepted } from "../../checks/overloads.ts";
import { describeFindings } from "../../checks/report.ts";
import { judge, weigh, type Weighing } from "../../checks/verdict.ts";
import { chooseLayouts } from "../../delivery/layouts.ts";
import { unmetByFile, unmetNeeds } from "../../delivery/needs.ts";
import { kindOf } from "../../delivery/triples.ts";
import { readLibraryFile } from "../../formats/library.ts";
import { refuseBuildOptions } from "../../options/refusals.ts";
import { completed, statedExpectations } from "../../plan/expectations.ts";
import { assess, chooseToolchain } from "../../plan/selection.ts";
import { selectTargets } from "../../project/targets.ts";
import { InputError, InterruptedError } from "../../support/errors.ts";
import { layoutAsRead } from "../../toolchain/clang-probes.ts";
import { findProgram } from "../../toolchain/discover.ts";
import { requireReadable, toolsThatRead } from "../../toolchain/reading.ts";
import type { Toolchain } from "../../toolchain/toolchain.ts";
import { isLibraryFile } from "../library-file.ts";
import { validOptions } from "../option-schemas.ts";
import { headerChecker, type HeaderUse, headerUseOf } from "./header-check.ts";
import { type Faults, faultsFoundByTools } from "./verify-tools.ts";

export interface VerifyOptions extends PlanningOptions {
  /** A source tree, whose libraries lie in `outputDir`; or one library's file. */
  readonly source?: string;
  /** For a file: the install layouts whose consumers it must fit. */
  readonly layouts?: readonly string[];
}

export interface VerifiedLibrary {
  /** For a file that was named by itself, its triple or `spirv`. */
  readonly target: string;
  readonly path: string;
  readonly findings: readonly Finding[];
  /** The findings as lines for people, the first few of each kind. */
  readonly lines: readonly string[];
  /** Faults that do not fail the library, and the same as lines for people. */
  readonly warnings: readonly Finding[];
  readonly warningLines: readonly string[];
  /** The signatures that the specification requires, and that the library is known to lack. */
  readonly gaps: readonly string[];
  /** What was accepted, how to accept the rest, and a summary of the gaps. */
  readonly notes: readonly string[];
}

export interface Verification {
  /** No library has a finding, known defects included. */
  readonly ok: boolean;
  readonly libraries: readonly VerifiedLibrary[];
  /** The paths of libraries that are not there. With `targets` given, any such is an error. */
  readonly absent: readonly string[];
}

interface FileToVerify {
  readonly target: string;
  readonly path: string;
  readonly expected: Expectations;
  /** None for an archive: the library beside it answers for the headers. */
  readonly consumer?: HeaderUse;
}

export async function verify(given: VerifyOptions = {}): Promise<Verification> {
  const options = await validOptions("verify", given);
  const { libraries, absent } = isLibraryFile(options.source)
    ? { libraries: [await verifyBareFile(options.source, options)], absent: [] }
    : await verifyProject(options);
  return { ok: libraries.every(({ findings }) => findings.length === 0), libraries, absent };
}

function verified(
  target: string,
  path: string,
  faults: Faults,
  gaps: readonly string[],
  weighing: Weighing,
): VerifiedLibrary {
  const { errors, warnings, accepted } = weigh(faults.errors, faults.warnings, weighing);
  return {
    target,
    path,
    findings: errors,
    lines: describeFindings(path, errors),
    warnings,
    warningLines: describeFindings(path, warnings),
    gaps,
    notes: [
      ...(accepted.length > 0 ? [`accepted: ${acceptOptions(accepted.map(nameOf))}`] : []),
      ...(errors.length > 0 ? [`if that is meant, pass ${acceptOptions(errors.map(nameOf))}`] : []),
      ...describeAccepted(gaps),
    ],
  };
}

async function verifyBareFile(path: string, options: VerifyOptions): Promise<VerifiedLibrary> {
  refuseBuildOptions(path, options);
  const layouts = options.layouts?.length ? [...chooseLayouts({}, options.layouts).values()] : [];
  const library = await readLibraryFile(path);
  const { prober, notices } = openSurroundings(options);
  const findLlvmTool = toolsThatRead(prober, [library], options);
  const find = async (name: string): Promise<string | undefined> =>
    name === "spirv-val" ? findProgram(prober, name) : findLlvmTool(name);
  const { errors, warnings } = await faultsFoundByTools(library, prober, find);
  const unmet = [
    ...layouts.flatMap((layout) => unmetByFile(layout, library)),
    ...unmetNeeds(kindOf(library).needs, undefined, () => library),
  ];
  const byMessage = new Map(unmet.flatMap(({ findings }) => findings).map((each) => [each.message, each]));
  notices.raise();
  const faults = { errors: [...errors, ...byMessage.values()], warnings };
  return verified(library.modules[0]?.triple ?? library.format, path, faults, [], options);
}

async function verifyProject(options: VerifyOptions): Promise<Omit<Verification, "ok">> {
  if (options.layouts?.length)
    throw new InputError("--layout is for one library's file; name that in place of the source tree");
  const { project, prober, view, outputDir, notices } = await openToRead(options);
  const targets = selectTargets(project.targets, options.targets);
  const toolchain = await chooseToolchain(prober, project, options);
  const files: FileToVerify[] = [];
  for (const target of targets) {
    // What stands in the way of building a library does not matter for checking it.
    for (const library of (await assess(toolchain, target, options)).libraries) {
      const context = { library, tree: project.tree, options: { ...options, verify: true } };
      const stated = statedExpectations(context);
      if (stated.skip) continue;
      const path = join(outputDir, library.output);
      const expected = view.isFile(path) ? await completed(stated, context, toolchain) : stated;
      files.push({ target: target.name, path, expected, consumer: headerUseOf(stated, context) });
      if (library.archive)
        files.push({ target: target.name, path: join(outputDir, library.archive), expected: ofArchive(expected) });
    }
  }

  const absent = files.map(({ path }) => path).filter((path) => !view.isFile(path));
  if (absent.length > 0 && (options.targets?.length || absent.length === files.length)) {
    const others = absent.length > 1 ? `, nor ${absent.length - 1} more` : "";
    throw new InputError(
      `there is no '${absent[0]}'${others}; build first, with --no-verify if its checks fail, or name the folder with -o`,
    );
  }
  const libraries: VerifiedLibrary[] = [];
  const checkHeaders = headerChecker(toolchain, project, outputDir);
  for (const { target, path, expected, consumer } of files.filter((file) => !absent.includes(file.path))) {
    if (options.signal?.aborted) throw new InterruptedError();
    const { gaps, ...faults } = await faultsOf(toolchain, path, expected);
    if (consumer) (consumer.isBinding ? faults.errors : faults.warnings).push(...(await checkHeaders(consumer)));
    libraries.push(verified(target, path, faults, gaps, { strict: options.strict, accept: notices.accepted }));
  }
  for (const { target, path } of files.filter((file) => absent.includes(file.path)))
    notices.warn(`absent:${target}`, `'${path}' is not there, and so was not checked`);
  notices.raise();
  return { libraries, absent };
}

/** The archive beside a library holds its objects before any step, so its imports and attributes are not final. */
function ofArchive({ triple, pointerBits, exports, knownDefects }: Expectations): Expectations {
  return { format: "archive", triple, pointerBits, exports, knownDefects, imports: ["*"], overloads: "ignore" };
}

async function faultsOf(
  toolchain: Toolchain,
  path: string,
  expected: Expectations,
): Promise<Faults & { gaps: string[] }> {
  const library = await readLibraryFile(path);
  requireReadable(library, toolchain.version.major);
  const byTools = await faultsFoundByTools(library, toolchain.prober, (name) => toolchain.locateIfInstalled(name));
  const [module] = library.modules;
  const isOutdated = checkDataLayout(library, expected).length > 0 && module!.llvmMajor !== toolchain.version.major;
  const layout = isOutdated ? ((await layoutAsRead(toolchain, path)) ?? module!.dataLayout) : undefined;
  const { findings, dropped, warnings, gaps } = judge(library, expected, layout);
  return { errors: [...byTools.errors, ...findings, ...dropped], warnings: [...warnings, ...byTools.warnings], gaps };
}
