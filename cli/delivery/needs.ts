// Holds the libraries of an install against what each layout says that its consumer needs.
import { join } from "node:path";
import { checkLibrary, wholeFinding } from "../checks/check-library.ts";
import type { Expectations, Finding } from "../checks/expectations.ts";
import { checkOverloads } from "../checks/overloads.ts";
import { FileView } from "../disk/file-view.ts";
import { type LibraryFile, readLibrary } from "../formats/library.ts";
import { readingFile } from "../formats/malformed.ts";
import { withMarkerMetadata } from "../formats/marker.ts";
import { DescriptionFile } from "../project/description-file.ts";
import type { Layout, Need } from "../project/install-schema.ts";
import { InputError } from "../support/errors.ts";
import { packageRoot } from "../support/package-root.ts";
import { suggestion } from "../support/suggest.ts";
import { readVerified } from "./installer.ts";
import type { ManifestLibrary } from "./manifest.ts";
import { appliesTo, isWithinMajors, placementsOf } from "./placement.ts";

/** The findings of one check, against one need. */
export interface UnmetNeed {
  readonly findings: readonly Finding[];
  readonly why?: string;
}

/** `all` are the libraries that are installed with this one, and `from` is the build's output folder. */
export function unmetByLibrary(
  layout: Layout,
  library: ManifestLibrary,
  all: readonly ManifestLibrary[],
  from: string,
): UnmetNeed[] {
  const placements = placementsOf(layout, library, all);
  const needs = layout.needs?.filter((need) => placements.length > 0 && appliesTo(need, library)) ?? [];
  const marker = placements.find(({ addMetadata }) => addMetadata)?.addMetadata;
  const [own] = library.files;
  return unmetNeeds(needs, parseInt(library.toolchain.llvm), () =>
    readAsInstalled(readVerified(from, own), own.path, marker),
  );
}

/** For a file as it lies, which no manifest describes. Its pointers' width tells which of a layout's targets it is. */
export function unmetByFile({ needs = [] }: Layout, file: LibraryFile): UnmetNeed[] {
  const { llvmMajor, pointerBits } = file.modules[0] ?? {};
  const target = needs.find((need) => need.target !== undefined && need.pointerBits === pointerBits)?.target;
  const own = needs.filter(
    (need) => (need.target ?? target) === target && (llvmMajor === undefined || isWithinMajors(need.llvm, llvmMajor)),
  );
  return unmetNeeds(own, llvmMajor, () => file);
}

/** `major` is the LLVM that built the library, if that is known. `read` gives the library, or why it cannot be read. */
export function unmetNeeds(
  needs: readonly Need[],
  major: number | undefined,
  read: () => LibraryFile | string,
): UnmetNeed[] {
  const unmet: UnmetNeed[] = [];
  let file: LibraryFile | string | undefined;
  for (const { why, minLlvm = 0, family, ...own } of needs) {
    if (major !== undefined && major < minLlvm)
      unmet.push({ why, findings: [wholeFinding("minLlvm", `LLVM ${major} built it, not ${minLlvm} or newer`)] });
    const expected = { ...familyChecks(family), ...own };
    if (Object.keys(expected).every((key) => key === "target" || key === "llvm")) continue;
    file ??= read();
    if (typeof file === "string") return [...unmet, { findings: [wholeFinding("unreadable", file)] }];
    // Only a need that lists `gaps` says which overloads the consumer asks for.
    const missing = expected.gaps ? checkOverloads(file, expected).warnings : [];
    const findings = [...checkLibrary(file, { imports: ["*"], ...expected }), ...missing];
    for (const check of new Set(findings.map((finding) => finding.check)))
      unmet.push({ why, findings: findings.filter((finding) => finding.check === check) });
    // No other need makes sense then.
    if (findings.some(({ check }) => check === "format" || check === "empty")) break;
  }
  return unmet;
}

/** Patterns for what the layout's consumer takes from a library. */
export function builtinsTakenBy({ takes, needs = [] }: Layout): readonly string[] {
  if (takes === "listed") return needs.flatMap(({ family, exports }) => exports ?? familyChecks(family).exports ?? []);
  return [takes === "standard" ? "@opencl" : "*"];
}

/** The first finding, a count of the rest, and the need's reason. */
export function describeUnmet({ findings: [first, ...rest], why }: UnmetNeed): string {
  return `${first!.message}${rest.length > 0 ? ` (and ${rest.length} more like it)` : ""}${why ? `; ${why}` : ""}`;
}

/** Or why it cannot be read: a build with no checks may deliver anything. */
function readAsInstalled(bytes: Uint8Array, name: string, marker: string | undefined): LibraryFile | string {
  try {
    const file = readLibrary(bytes, name);
    if (!marker || file.format !== "bitcode") return file;
    const marked = readingFile(name, () => withMarkerMetadata(bytes, marker));
    return marked === bytes ? file : readLibrary(marked, name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return marker ? `the marker ${marker} cannot be added: ${error.message}` : error.message;
  }
}

function familyChecks(name: string | undefined): Expectations {
  if (name === undefined) return {};
  const families = new DescriptionFile(new FileView(), join(packageRoot, "targets/families.json")).data.families!;
  if (!Object.hasOwn(families, name))
    throw new InputError(`a layout needs the unknown family '${name}'${suggestion(name, Object.keys(families))}`);
  // A list edit speaks of a target's other families, which a need does not have.
  const { checks = {}, extends: parents = [] } = families[name]!;
  const stated = Object.entries(checks).filter(([, value]) => typeof value !== "object" || Array.isArray(value));
  return Object.assign({}, ...[parents].flat().map(familyChecks), Object.fromEntries(stated)) as Expectations;
}
