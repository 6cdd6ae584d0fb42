// Properties of the binary readers. The tests run each briefly; a fuzzing run passes `fc.assert` a larger budget.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { checkLibrary } from "../../cli/checks/check-library.ts";
import { summarise } from "../../cli/inspect/summary.ts";
import { BitReader, BitWriter } from "../../cli/formats/bits.ts";
import { demangle, familyOf } from "../../cli/formats/demangle.ts";
import { listIr } from "../../cli/formats/ir-listing.ts";
import { readLibrary } from "../../cli/formats/library.ts";
import { rewriteLinkage } from "../../cli/formats/linkage.ts";
import { listSpirv } from "../../cli/formats/spirv-listing.ts";
import { InputError } from "../../cli/support/errors.ts";
import { compile, disassemble, pipe, sampleSource, spirvSample } from "./samples.ts";

function archiveOf(member: Uint8Array) {
  const folder = mkdtempSync(join(tmpdir(), "clcforge-test-"));
  const [path, archive] = [join(folder, "a member with a long name.bc"), join(folder, "x.a")];
  writeFileSync(path, member);
  pipe("llvm-ar", ["qc", archive, path, path], "");
  const bytes = readFileSync(archive);
  rmSync(folder, { recursive: true });
  return bytes;
}

const bitcode = compile(sampleSource, "spir64--", ["-O1"]);
const spirv = spirvSample();
const samples = { bitcode, spirv, archive: archiveOf(compile("int f(int); int g(void) { return f(1); }")) };

/** Flipped bits, and whole words set to the extremes that lengths are made of. */
function damage(original: Uint8Array) {
  const position = fc.noBias(fc.nat(original.length - 1));
  const edit = fc.oneof(
    fc.record({ position, bit: fc.nat(7) }),
    fc.record({ position, word: fc.constantFrom(0, 1, 0xffff, 0xffff0000, 0x7fffffff, 0xffffffff) }),
  );
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => {
    const bytes = Buffer.from(original);
    for (const each of edits) {
      if ("bit" in each) bytes[each.position] ^= 1 << each.bit;
      else bytes.writeUInt32LE(each.word, Math.min(each.position & ~3, bytes.length - 4));
    }
    return bytes;
  });
}

/** Whether `use` was refused. Any error but an InputError fails the property. */
function isRefused(use: () => unknown) {
  try {
    use();
    return false;
  } catch (error) {
    if (error instanceof InputError) return true;
    throw error;
  }
}

function readAll(bytes: Uint8Array) {
  const library = readLibrary(bytes, "sample");
  summarise(library);
  checkLibrary(library, { marker: "m", mangled: true, triple: "t" });
  if (library.format === "spirv") listSpirv(bytes);
}

export const isRefusedOrEmpty = (bytes: Uint8Array) =>
  isRefused(() => readAll(bytes)) || readLibrary(bytes, "sample").modules.every(({ symbols }) => symbols.length === 0);

const rewrite = (bytes: Uint8Array) =>
  rewriteLinkage(bytes, { linkage: "linkonce_odr", dropNamedMetadata: ["opencl.ocl.version"] });

const field = fc.oneof(
  fc
    .integer({ min: 1, max: 32 })
    .chain((width) => fc.record({ fixed: fc.constant(width), value: fc.integer({ min: 0, max: 2 ** width - 1 }) })),
  fc.record({ variable: fc.integer({ min: 2, max: 32 }), value: fc.maxSafeNat() }),
);
const manglingPiece = fc.constantFrom(..."P K V r U3AS1 U7_Atomic U Dv4_ Dh S_ S0_ SZZ_ f i v 3abc 99 . _".split(" "));
const irLines = disassemble(bitcode).split("\n");

export const properties = {
  ...Object.fromEntries(
    Object.entries(samples).flatMap(([format, bytes]) => [
      [`damaged ${format} is read or refused`, fc.property(damage(bytes), (b) => void isRefused(() => readAll(b)))],
      [
        `truncated ${format} is refused, or has no symbol`,
        // The first few instructions of SPIR-V are a whole, empty module.
        fc.property(fc.noBias(fc.integer({ min: 0, max: bytes.length - 1 })), (length) =>
          isRefusedOrEmpty(bytes.subarray(0, length)),
        ),
      ],
      [
        `noise after the magic of ${format} is read or refused`,
        fc.property(fc.uint32Array({ maxLength: 64 }), (noise) => {
          const magic = bytes.subarray(0, format === "archive" ? 8 : 4);
          isRefused(() => readAll(Buffer.concat([magic, Buffer.from(noise.buffer)])));
        }),
      ],
    ]),
  ),

  "rewriting damaged bitcode is refused, or keeps the symbols": fc.property(damage(bitcode), (bytes) => {
    const names = (module: Uint8Array) =>
      readLibrary(module, "sample")
        .modules[0].symbols.map(({ name }) => name)
        .join();
    let rewritten: Uint8Array | undefined;
    if (isRefused(() => (rewritten = rewrite(bytes))) || isRefused(() => names(bytes))) return true;
    return names(rewritten!) === names(bytes);
  }),

  "fields read back as they were written": fc.property(fc.array(field), (fields) => {
    const writer = new BitWriter(0);
    for (const each of fields) {
      if ("fixed" in each) writer.fixed(each.value, each.fixed);
      else writer.variable(each.value, each.variable);
    }
    writer.align();
    const reader = new BitReader(writer.finish());
    return fields.every(
      (each) => each.value === ("fixed" in each ? reader.fixed(each.fixed) : reader.variable(each.variable)),
    );
  }),

  "a name is demangled to its family's signature, or left alone": fc.property(
    fc.array(manglingPiece, { minLength: 1, maxLength: 12 }),
    (pieces) => {
      const name = `_Z3sin${pieces.join("")}`;
      const signature = demangle(name);
      return familyOf(name) === "sin" && (signature === name || /^sin\((?!.*undefined).*\)/.test(signature));
    },
  ),

  "any lines of IR text give a listing": fc.property(fc.shuffledSubarray(irLines), (lines) => {
    return listIr(lines.join("\n")).symbols.size <= lines.length;
  }),
};
