// Reads the source calls of a CMakeLists.txt. Whatever else could change the sources is refused, never skipped.
import { InputError } from "../support/errors.ts";
import { type CMakeArgument, type CMakeCall, parseCMakeCalls } from "./cmake-calls.ts";
import type { ListEntry } from "./source-list.ts";

export interface CMakeFunctions {
  readonly sources: string;
  readonly options: string;
}

export interface CMakeList {
  readonly entries: ListEntry[];
  /** Flags for single files, whose paths are relative to the list's folder. */
  readonly options: { readonly flags: string[]; readonly files: string[] }[];
}

const ownFolder = /^\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}/;

/** A description's folder order stands for the calls that pick a sub-folder by a variable. */
function onlyPicksFolder({ name, args }: CMakeCall): boolean {
  return name === "return" || (name === "add_subdirectory" && args.length === 1 && /^\$\{\w+\}$/.test(args[0]!.text));
}

export function parseCMakeList(text: string, file: string, functions: CMakeFunctions): CMakeList {
  const refuse = (line: number, what: string): InputError =>
    new InputError(
      `cannot read ${what} in a source list; name the files plainly in ${functions.sources}(), or list them in a description (--config)`,
      { place: `${file}:${line}` },
    );
  const literals = ({ text, line }: CMakeArgument): CMakeArgument[] => {
    if (/\$[{<]|\$\w+\{|\\/.test(text)) throw refuse(line, `'${text}'`);
    return text.split(";").flatMap((part) => (part ? [{ text: part, line }] : []));
  };
  const readSources = (call: CMakeCall): ListEntry[] => {
    const files: CMakeArgument[][] = [];
    let base = ".";
    let keyword: string | undefined;
    for (const argument of call.args.slice(1)) {
      if (["FILES", "BASE_DIR"].includes(argument.text)) keyword = argument.text;
      else if (keyword === "FILES") files.push(literals(argument));
      else if (keyword === "BASE_DIR" && ownFolder.test(argument.text)) {
        base = literals({ ...argument, text: argument.text.replace(ownFolder, ".") })[0]!.text;
        keyword = undefined;
      } else throw refuse(argument.line, `'${argument.text}'`);
    }
    return files.flat().map((entry) => ({ ...entry, base }));
  };

  const list: CMakeList = { entries: [], options: [] };
  const openConditions: CMakeCall[] = [];
  for (const call of parseCMakeCalls(text, file)) {
    if (call.name === "if") openConditions.push(call);
    else if (call.name === "endif" && openConditions.length > 0) openConditions.pop();
    else if (openConditions.length > 0) {
      if (!onlyPicksFolder(call)) throw refuse(call.line, `${call.name}() under a condition`);
    } else if (call.name === functions.sources) {
      for (const entry of readSources(call)) list.entries.push(entry);
    } else if (call.name === functions.options && call.args[0]) {
      const texts = (args: readonly CMakeArgument[]): string[] => args.flatMap(literals).map(({ text }) => text);
      list.options.push({ flags: texts(call.args.slice(0, 1)), files: texts(call.args.slice(1)) });
    } else if (call.name !== "message") throw refuse(call.line, `${call.name}()`);
  }
  if (openConditions[0])
    throw new InputError(`this if() has no endif()`, { place: `${file}:${openConditions[0].line}` });
  return list;
}
