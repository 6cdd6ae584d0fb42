import type { Command } from "commander";
import { rollup } from "d3-array";
import { inspect, type InspectOptions, type LibrarySummary, type Sizes } from "../index.ts";
import { table } from "../progress/table.ts";
import { addFlags, printJson } from "./options.ts";

const examples = `
Examples:
  clcforge inspect build/clspv--.bc
  clcforge inspect /usr/lib/clc/spirv64-mesa3d-.spv --filter 'native_*'
  clcforge inspect build/amdgcn--amdhsa.bc --sizes`;
const ranked = 20;

/** `convert_int4_sat` and its hundreds of kin stand as one. */
function groupOf(family: string): string {
  return family.replace(/^(convert_|vloada?_half|vstorea?_half|vload|vstore).*/, "$1*");
}

function counted(families: readonly string[]): string {
  const counts = rollup(families, ({ length }) => length, groupOf);
  const words = [...counts].map(([group, count]) => (count > 1 ? `${group}\u00a0(${count})` : group)).join(", ");
  return words.replace(/(.{1,100}|\S+)(?: |$)/g, "  $1\n").replaceAll("\u00a0", " ");
}

function describe(summary: LibrarySummary, isFiltered: boolean): string {
  const { file, format, size, members, targets, producers, families, imports, intrinsics } = summary;
  const { spirvCapabilities, spirvExtensions, codeObjectVersion } = summary;
  const exports = families.flatMap(({ family, exports }) => exports.map((each) => ({ ...each, family })));
  const facts = [
    ["File:", `${file} (${format}${members === undefined ? "" : ` of ${members} members`}, ${size} bytes)`],
    ["Target:", targets.join("; ")],
    ["Producer:", producers.join("; ")],
    ...(codeObjectVersion ? [["Pinned:", `code object version ${codeObjectVersion}`]] : []),
    ...Object.entries({ "Capabilities:": spirvCapabilities, "Extensions:": spirvExtensions }).flatMap(
      ([label, names]) => (spirvCapabilities ? [[label, names?.join(", ") || "none"]] : []),
    ),
  ];
  const listed = (symbols: readonly { name: string; signature: string; family: string }[]): string =>
    isFiltered
      ? table(
          symbols.map(({ name, signature }) => [signature, name === signature ? "" : name]),
          "  ",
        )
      : counted(symbols.map(({ family }) => family));
  return [
    table(facts),
    `Exports: ${exports.length} in ${families.length} families\n${listed(exports)}`,
    `Imports: ${imports.length}, and ${intrinsics.length} LLVM intrinsics\n${listed(imports)}`,
    `Exported functions by attribute:\n${table(
      summary.attributes.map(({ attribute, functions }) => [String(functions), attribute]),
      "  ",
    )}`,
  ].join("\n");
}

function describeSizes({ instructions, functions, families }: Sizes): string {
  const ranking = (title: string, heads: string[], rows: (string | number)[][]): string => {
    const rest = rows.length > ranked ? `  and ${rows.length - ranked} more; --json lists all\n` : "";
    const cells = rows
      .slice(0, ranked)
      .map((row) =>
        row.map((cell, column) => (typeof cell === "number" ? String(cell).padStart(heads[column]!.length) : cell)),
      );
    return `${title}:\n${table([heads, ...cells], "  ")}${rest}`;
  };
  return [
    `${instructions} instructions in ${functions.length} functions\n`,
    ranking(
      "Largest families",
      ["instructions", "functions", "family"],
      families.map((each) => [each.instructions, each.functions, each.family]),
    ),
    ranking(
      "Largest functions",
      ["instructions", "with callees", "function"],
      functions.map((each) => [
        each.instructions,
        each.withCallees,
        each.signature + (each.exported ? "" : " (internal)"),
      ]),
    ),
  ].join("\n");
}

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("show what a library holds; needs no toolchain")
    .argument("<library>", "a .bc, .spv or .a file");
  const parsed = addFlags<InspectOptions>(command, "inspect");
  command.addHelpText("after", examples).action(async (library: string) => {
    const { options, flags } = parsed();
    const summary = await inspect(library, options);
    if (flags.json) printJson(summary);
    else if (summary.sizes) process.stdout.write(describeSizes(summary.sizes));
    else process.stdout.write(describe(summary, options.filter !== undefined));
  });
}
