// Reduces Khronos's machine-readable grammar to cli/formats/spirv-grammar.json.
//   node .ci/spirv-grammar.js FOLDER     where FOLDER is include/spirv/unified1 of the newest SPIRV-Headers
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const read = (name) => JSON.parse(readFileSync(join(process.argv[2], `${name}.grammar.json`), "utf8"));
const [core, opencl] = [read("spirv.core"), read("extinst.opencl.std.100")];
const kinds = new Map(core.operand_kinds.map((kind) => [kind.kind, kind]));

// Those that are shown by name, and those whose value decides what follows it in a function.
const kept = core.operand_kinds.filter(
  ({ kind, category, enumerants }) =>
    ["Capability", "Decoration", "StorageClass"].includes(kind) ||
    (category === "BitEnum" && enumerants.some(({ parameters }) => parameters)),
);
const letters = {
  IdResultType: "t",
  IdResult: "r",
  LiteralString: "s",
  LiteralExtInstInteger: "extended",
  LiteralSpecConstantOpInteger: "opcode",
};

function wordsOf({ kind: name, quantifier }) {
  const kind = kinds.get(name);
  const own = letters[name] ?? (kept.includes(kind) ? name : kind.category === "Id" ? "i" : "n");
  const words = kind.bases?.flatMap((base) => wordsOf({ kind: base })) ?? [own];
  return quantifier === "*" ? ["*", ...words] : words;
}

const entry = (name, operands = []) => [name, ...operands.flatMap(wordsOf)].join(" ");
const instructions = ({ instructions }) =>
  Object.fromEntries(instructions.map(({ opcode, opname, operands }) => [opcode, entry(opname, operands)]));
const enumerations = (category) =>
  Object.fromEntries(
    kept
      .filter((kind) => kind.category === category)
      .map(({ kind, enumerants }) => [
        kind,
        Object.fromEntries(enumerants.map((each) => [Number(each.value), entry(each.enumerant, each.parameters)])),
      ]),
  );

const grammar = {
  source: `SPIR-V ${core.major_version}.${core.minor_version}, revision ${core.revision}`,
  notice: ["Reduced from the grammars in SPIRV-Headers.", ...core.copyright],
  instructions: instructions(core),
  openclInstructions: instructions(opencl),
  values: enumerations("ValueEnum"),
  masks: enumerations("BitEnum"),
};
writeFileSync(join(import.meta.dirname, "../cli/formats/spirv-grammar.json"), `${JSON.stringify(grammar, null, 2)}\n`);
