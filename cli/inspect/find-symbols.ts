// Finds the definitions that a person means by a signature, a family or a mangled name, internal ones too.
import { demangle, familyOf } from "../formats/demangle.ts";
import type { LibraryFile, LibraryModule } from "../formats/library.ts";
import { listedNames } from "../formats/listing.ts";
import type { ModuleSymbol } from "../formats/module.ts";
import { familyPattern, matcher } from "../opencl/patterns.ts";
import { InputError } from "../support/errors.ts";
import { nearest } from "../support/suggest.ts";

export interface Found {
  readonly module: LibraryModule;
  readonly symbol: ModuleSymbol;
  /** The symbol's name, or for an unnamed one the number that a disassembly gives it. */
  readonly name: string;
}

const overloadsShown = 12;

function definitionsOf({ modules }: LibraryFile): Found[] {
  return modules.flatMap((module) =>
    [...listedNames(module)].flatMap(([symbol, name]) => (symbol.defined ? { module, symbol, name } : [])),
  );
}

/** A linker numbers internal symbols of one name. */
const unnumbered = (name: string): string => name.replace(/(?<=.)\.\d+$/, "");

export function findSymbols(library: LibraryFile, pattern: string): Found[] {
  const isMeant = matcher([pattern]);
  return definitionsOf(library).filter(({ name }) => isMeant(name) || isMeant(unnumbered(name)));
}

export function notFound(libraries: readonly LibraryFile[], pattern: string, places: string): InputError {
  const names = libraries.flatMap(definitionsOf).map(({ name }) => name);
  const family = familyOf(familyPattern(pattern));
  const overloads = [...new Set(names.filter((name) => familyOf(name) === family).map(demangle))];
  const near = nearest(family, new Set(names.map(familyOf)));
  const rest = overloads.length > overloadsShown ? ` and ${overloads.length - overloadsShown} more` : "";
  const advice =
    overloads.length > 0
      ? `; there is ${overloads.slice(0, overloadsShown).join(", ")}${rest}`
      : libraries.some(({ imports }) => imports.some(({ name }) => familyOf(name) === family))
        ? "; it is imported, and so left to the consumer"
        : near === undefined
          ? "; 'clcforge inspect --sizes --json' lists a library's functions"
          : `, did you mean '${near}'?`;
  return new InputError(`'${pattern}' is not defined in ${places}${advice}`);
}
