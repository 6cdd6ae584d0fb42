// What it means for a library to equal upstream's (docs/guides/libclc.md). It uses LLVM's tools, not the readers under test.
import { execa } from "execa";
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { disassemble } from "./ir.ts";
import { llvmTool } from "./llvm.ts";
import { scratch } from "./scratch.ts";

/** LLVM's identity for a static function: the low 64 bits of the MD5 of its source's path and its name. */
const guidOf = (path: string, name: string) => createHash("md5").update(`${path};${name}`).digest().readBigInt64LE();

/**
 * From 23 on, a static function carries that identity, and upstream compiles by absolute paths. So each one that is
 * provably the hash of a source under `root` is replaced by that source's relative path; any other stays as it is.
 */
function withPortableGuids(ir: string, root: string, sources: string[]) {
  const nodes = new Map(
    Array.from(ir.matchAll(/^(!\d+) = !\{i64 (-?\d+)\}$/gm), ([, node, value]) => [node, BigInt(value)]),
  );
  const names = new Map<string, string>();
  for (const [, name, node] of ir.matchAll(
    /^(?:define internal .*?)?@([\w.]+)(?:\(| = (?:internal|private)).*!guid (!\d+)/gm,
  )) {
    const guid = nodes.get(node)!;
    if (guid === createHash("md5").update(name).digest().readBigInt64LE()) continue;
    for (const written of new Set([name, name.replace(/\.\d+$/, "")])) {
      const source = sources.find((path) => guidOf(`${root}/${path}`, written) === guid);
      if (source)
        for (const spelling of [guid, BigInt.asUintN(64, guid)]) names.set(String(spelling), `${source};${written}`);
    }
  }
  return names.size === 0 ? ir : ir.replace(/(?<=\{i64 |guid = )-?\d+/g, (number) => names.get(number) ?? number);
}

/** A member's summary is ordered by those identities, so its entries are named and sorted. */
function withSortedSummary(ir: string) {
  const entries = new Map(
    Array.from(ir.matchAll(/^(\^\d+) = \w+: \(?(?:name: )?([^,)\n]*)/gm), ([, id, name]) => [id, name]),
  );
  const summary = (ir.match(/^\^.*$/gm) ?? []).map((line) =>
    line
      .replace(/\^\d+/g, (id) => entries.get(id)!)
      .replace(/refs: \([^)]*\)/, (refs) =>
        refs
          .split(/refs: \(|, |\)/)
          .sort()
          .join(),
      ),
  );
  return ir.replace(/^(\^.*|source_filename = .*)\n?/gm, "") + summary.sort().join("\n");
}

async function membersOf(archive: string, prefix: string) {
  const cwd = scratch();
  const ar = (...args: string[]) =>
    execa(llvmTool("llvm-ar", prefix), args, { cwd, encoding: "buffer", stripFinalNewline: false, maxBuffer: 2 ** 29 });
  // Members share names, so they are cut from the concatenation of all by their sizes.
  const table = Buffer.from((await ar("tv", archive)).stdout)
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.split(/ +/));
  const all = (await ar("p", archive)).stdout;
  let offset = 0;
  const files = table.map((fields, index) => {
    mkdirSync(join(cwd, String(index)));
    writeFileSync(join(cwd, `${index}/member.bc`), all.subarray(offset, (offset += Number(fields[2]))));
    return `${index}/member.bc`;
  });
  await execa(llvmTool("llvm-dis", prefix), files, { cwd });
  return table.map((fields, index) => ({
    name: fields.at(-1)!,
    ir: readFileSync(join(cwd, `${index}/member.ll`), "utf8"),
  }));
}

/** The parts of a library that must be equal, each as a digest. `root` is the path by which its sources were compiled. */
export async function essenceOf(file: string, prefix: string, tree: string, root: string): Promise<string[]> {
  const digest = (data: string | Buffer) => createHash("sha256").update(data).digest("hex");
  if (!/\.(bc|a)$/.test(file)) return [digest(readFileSync(file))];
  const sources = readdirSync(tree, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".cl"));
  // Upstream's lists reach some sources by a detour, which is then part of the path.
  const spellings = sources.flatMap((path) => [
    path,
    ...["spirv/..", "spirv/vulkan/../.."].map((detour) => path.replace("/lib/", `/lib/${detour}/`)),
  ]);
  if (file.endsWith(".bc")) return [digest(withPortableGuids(await disassemble(file, prefix), root, spellings))];
  return (await membersOf(file, prefix)).map(
    ({ name, ir }) => `${name} ${digest(withSortedSummary(withPortableGuids(ir, root, spellings)))}`,
  );
}

/** `source` is the tree from which both were built, by clcforge and by its own CMake. */
export async function expectEqualLibraries(ours: string, upstream: string, prefix: string, source: string) {
  if (lstatSync(upstream).isSymbolicLink()) expect(readlinkSync(ours), ours).toBe(readlinkSync(upstream));
  else if (!readFileSync(ours).equals(readFileSync(upstream))) {
    const essences = await Promise.all([
      essenceOf(ours, prefix, source, "src"),
      essenceOf(upstream, prefix, source, source),
    ]);
    expect(essences[0], ours).toEqual(essences[1]);
  }
}
