// Holds a library against its expectations. It runs no tool: validators.ts does.
import { demangle, familyOf, isMangled } from "../formats/demangle.ts";
import { bodiesOf, type LibraryFile } from "../formats/library.ts";
import { assumes } from "../formats/marker.ts";
import type { Module, ModuleSymbol } from "../formats/module.ts";
import { matcher } from "../opencl/patterns.ts";
import { callCycles } from "./cycles.ts";
import type { CheckName, Expectations, Finding, SymbolCheck } from "./expectations.ts";
import { neederFinder } from "./needed-by.ts";

type SymbolFault = Pick<Finding, "message" | "symbol" | "neededBy" | "usedBy">;

const formatNames = { bitcode: "LLVM bitcode", spirv: "SPIR-V", archive: "an archive" };

export function checkLibrary(library: LibraryFile, expected: Expectations): Finding[] {
  if (expected.format && library.format !== expected.format) {
    return [wholeFinding("format", `it is ${formatNames[library.format]}, not ${formatNames[expected.format]}`)];
  }
  const target = library.modules.flatMap((module) => checkTarget(module, expected));
  // An archive's members would each repeat the same message.
  const findings = [...new Map(target.map((finding) => [finding.message, finding])).values()];
  if (library.exports.length === 0) return [...findings, wholeFinding("empty", "it exports nothing")];

  const functions = library.exports.filter(({ kind }) => kind !== "variable");
  const isHelper = matcher(expected.helpers);
  const builtins = functions.filter(({ kind, name }) => kind === "function" && !isHelper(name));
  const faults: Record<SymbolCheck, SymbolFault[]> = {
    unresolved: checkImports(library, expected),
    exports: checkExports(functions, expected),
    inlining: checkInlining(builtins, expected),
    marker: checkMarker(library, builtins, expected),
    linkage: checkLinkage(
      functions.filter(({ name }) => !isHelper(name)),
      expected,
    ),
    mangled: expected.mangled ? failing(builtins, ({ name }) => isMangled(name), "is not overloadable") : [],
    opNames: expected.opNames && library.format === "spirv" ? checkOpNames(builtins) : [],
    cycles: expected.callsBack ? callCycles(library) : [],
    spirvForbidden: checkForbidden(library, expected),
  };
  for (const check of Object.keys(faults) as SymbolCheck[]) {
    const isKnown = matcher(expected.knownDefects?.[check]);
    for (const fault of faults[check]) findings.push({ check, ...fault, known: isKnown(fault.symbol!) });
  }
  return findings;
}

export function wholeFinding(check: CheckName, message: string): Finding {
  return { check, message, known: false };
}

function checkTarget(module: Module, expected: Expectations): Finding[] {
  const { triple, pointerBits, spirvVersion } = module;
  const findings: Finding[] = [];
  if (expected.triple && triple !== undefined && normalTriple(triple) !== normalTriple(expected.triple)) {
    findings.push(wholeFinding("triple", `its triple is '${triple}', not '${expected.triple}'`));
  }
  if (expected.pointerBits && pointerBits !== expected.pointerBits) {
    const actual = pointerBits ? `${pointerBits} bits` : "no width";
    findings.push(wholeFinding("pointerBits", `its pointers have ${actual}, not ${expected.pointerBits} bits`));
  }
  if (expected.spirvVersion && spirvVersion && Number(spirvVersion) > Number(expected.spirvVersion)) {
    findings.push(wholeFinding("spirvVersion", `it is SPIR-V ${spirvVersion}, newer than ${expected.spirvVersion}`));
  }
  return findings;
}

function checkForbidden({ modules }: LibraryFile, { spirvForbidden }: Expectations): SymbolFault[] {
  const declared = {
    capability: modules.flatMap(({ spirvCapabilities = [] }) => spirvCapabilities),
    extension: modules.flatMap(({ spirvExtensions = [] }) => spirvExtensions),
  };
  return Object.entries(declared).flatMap(([kind, names]) =>
    [...new Set(names)]
      .filter(matcher(spirvForbidden))
      .map((name) => ({ symbol: name, message: `it declares the ${kind} ${name}, which its consumer cannot take` })),
  );
}

// Clang fills in a triple's empty parts with "unknown", the vendor too when it is left out.
function normalTriple(triple: string): string {
  return triple
    .split("-")
    .filter((part) => part && part !== "unknown")
    .join("-");
}

function checkImports(library: LibraryFile, expected: Expectations): SymbolFault[] {
  const isSupplied = matcher(expected.imports);
  const open = library.imports.filter(({ name, linkage }) => linkage !== "extern_weak" && !isSupplied(name));
  if (open.length === 0) return [];
  const findNeeder = neederFinder(library, matcher(expected.helpers));
  return open.flatMap(({ name }) => {
    const { builtin, user } = findNeeder(name);
    // A linker takes from an archive only what a builtin reaches.
    if (library.format === "archive" && !builtin) return [];
    const neededBy = builtin ?? user;
    const reason = neededBy ? `, and '${demangle(neededBy)}' needs it` : "";
    return { symbol: name, neededBy, usedBy: user, message: `nothing defines '${demangle(name)}'${reason}` };
  });
}

function checkExports(functions: readonly ModuleSymbol[], { exports = [], mangled }: Expectations): SymbolFault[] {
  // A consumer that looks for mangled names does not find a plain `sin`.
  const names = functions.map(({ name }) => name).filter((name) => !mangled || isMangled(name));
  const families = new Set(names.map(familyOf));
  return exports
    .filter((pattern) => !families.has(pattern) && !names.some(matcher([pattern])))
    .map((pattern) => ({ symbol: pattern, message: `the consumer needs '${pattern}', which is not exported` }));
}

function checkInlining(builtins: readonly ModuleSymbol[], { inlining = "any" }: Expectations): SymbolFault[] {
  if (inlining === "any") return [];
  const attribute = inlining === "always" ? "alwaysinline" : "noinline";
  return failing(builtins, ({ attributes }) => attributes.includes(attribute), `is not ${attribute}`);
}

function checkMarker(library: LibraryFile, builtins: readonly ModuleSymbol[], { marker }: Expectations): SymbolFault[] {
  if (!marker) return [];
  const rest = builtins.filter((symbol) => !assumes(symbol, marker));
  if (rest.length === 0) return [];
  const bodies = bodiesOf(library);
  return failing(rest, (symbol) => bodies.get(symbol)!.metadata.includes(marker), `lacks the marker ${marker}`);
}

function checkOpNames(builtins: readonly ModuleSymbol[]): SymbolFault[] {
  return failing(builtins, ({ name, debugName }) => debugName === name, "has no OpName that gives its name");
}

function checkLinkage(builtins: readonly ModuleSymbol[], { linkage = "any" }: Expectations): SymbolFault[] {
  return linkage === "any" ? [] : failing(builtins, (symbol) => symbol.linkage === linkage, `is not ${linkage}`);
}

function failing(
  symbols: readonly ModuleSymbol[],
  passes: (symbol: ModuleSymbol) => boolean,
  fault: string,
): SymbolFault[] {
  return symbols
    .filter((s) => !passes(s))
    .map(({ name }) => ({ symbol: name, message: `'${demangle(name)}' ${fault}` }));
}
