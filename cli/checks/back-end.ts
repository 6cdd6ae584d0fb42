// Finds the builtins that LLVM's back end cannot turn into machine code, such as `llvm.log10` for NVIDIA's GPUs.
//
// Compiling a whole library takes minutes. What a back end lacks is nearly always an intrinsic, so one function stands for
// all overloads of its family that call the same intrinsics.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inTemporaryFolder, ranOutOfSpace } from "../disk/temporary.ts";
import { demangle, familyOf } from "../formats/demangle.ts";
import { bodiesOf, type LibraryFile } from "../formats/library.ts";
import { isIntrinsic, type ModuleSymbol } from "../formats/module.ts";
import { responseFileText } from "../formats/response-file.ts";
import { BuildError } from "../support/errors.ts";
import type { Exit, Invocation } from "../support/run-program.ts";
import { CallGraph } from "./call-graph.ts";
import type { Finding } from "./expectations.ts";

export interface BackEnd {
  /** The program with its flags. */
  readonly llc: readonly string[];
  readonly extract: string;
  readonly run: (invocation: Invocation) => Promise<Exit>;
}

/** Batches keep every core busy, and a failure repeats only its own. */
const batchSize = 128;

/** How llc names the function that it fails on, in a crash report and in a plain error. */
const blamed = /(?:on function '@"?|^error: .* in function )([\w.$]+)/gm;
const unattributed = /^error: (?!.* in function )/m;

/** By the smallest of each, the functions that are alike. */
function groupsOf(library: LibraryFile): Map<ModuleSymbol, ModuleSymbol[]> {
  const groups = new Map<string, ModuleSymbol[]>();
  const bodies = [...bodiesOf(library)].filter(([{ kind, name }]) => kind === "function" && name !== "");
  for (const [symbol, { uses }] of bodies.sort(([, a], [, b]) => a.instructions - b.instructions)) {
    const family = familyOf(symbol.name).replace(/(?<=^(convert_|vload|vstore)\D*)\d.*|_sat.*|_rt[enpz]$/, "");
    const intrinsics = [...uses].filter(isIntrinsic).map(({ name }) => name);
    const key = [family, ...intrinsics.sort()].join();
    groups.set(key, [...(groups.get(key) ?? []), symbol]);
  }
  return new Map([...groups.values()].map((group) => [group[0]!, group]));
}

function causeIn(output: string): string {
  const line = /(?:LLVM ERROR|error): (.*)/.exec(output)?.[1] ?? "it crashes";
  return line
    .replace(/^.*in function \S+ .*?\): |\b(?:0x[\da-f]+|t\d+):?,? ?/g, "")
    .trim()
    .slice(0, 100);
}

/** Gives llc's output if it fails on these functions with all that they call. */
type Compile = (functions: readonly ModuleSymbol[]) => Promise<string | undefined>;

async function withCompiler<T>(
  library: LibraryFile,
  candidates: readonly ModuleSymbol[],
  { llc, extract, ...backEnd }: BackEnd,
  work: (compile: Compile) => Promise<T>,
): Promise<T> {
  return inTemporaryFolder(async (cwd) => {
    const run = async (command: readonly string[]): Promise<string | undefined> => {
      const env = { LLVM_DISABLE_SYMBOLIZATION: "1" };
      const { failure, output } = await backEnd.run({ command, cwd, env, limits: { seconds: Infinity } });
      // The machine's troubles must not be taken for a builtin's.
      if (failure && (command[0] === extract || ranOutOfSpace(output) || failure.includes("SIGKILL")))
        throw new BuildError(`'${command[0]}' ${failure} on '${library.fileName}'\n${output.trimEnd()}`);
      return failure && output;
    };
    const take = (functions: readonly ModuleSymbol[], from: string, to: string): Promise<unknown> => {
      writeFileSync(join(cwd, `${to}.names`), responseFileText(functions.map(({ name }) => `--func=${name}`)));
      return run([extract, "--recursive", "--keep-const-init", `@${to}.names`, from, "-o", to]);
    };
    writeFileSync(join(cwd, "library.bc"), library.bytes);
    // Every later attempt starts from this much smaller module.
    await take(candidates, "library.bc", "candidates.bc");
    let attempts = 0;
    return work(async (functions) => {
      const attempt = `${attempts++}.bc`;
      await take(functions, "candidates.bc", attempt);
      return run([...llc, attempt, "-o", `${attempt}.s`]);
    });
  });
}

/** By function, why llc refuses it. `candidates` are in the module's order. */
async function refusals(
  library: LibraryFile,
  graph: CallGraph,
  candidates: readonly ModuleSymbol[],
  compile: Compile,
): Promise<Map<ModuleSymbol, string>> {
  const { symbols } = library.modules[0]!;
  const refused = new Map<ModuleSymbol, string>();
  const attempts = [candidates];
  for (const due of attempts) {
    const output = due.length > 0 ? await compile(due) : undefined;
    if (output === undefined) continue;
    const culprits = [...output.matchAll(blamed)].flatMap(({ 1: name, index }) => {
      const symbol = symbols.find((each) => each.name === name);
      if (symbol) refused.set(symbol, causeIn(output.startsWith("error", index) ? output.slice(index) : output));
      return symbol ?? [];
    });
    const innocent = due.filter((symbol) => ![...graph.reachedFrom(symbol)].some((each) => culprits.includes(each)));
    if (innocent.length < due.length && !unattributed.test(output)) {
      // llc takes a module's functions in order, and stops at a fatal error. Those before it have been compiled.
      const first = Math.min(...culprits.map((symbol) => symbols.indexOf(symbol)));
      attempts.push(innocent.filter((symbol) => symbols.indexOf(symbol) > first));
    } else if (due.length === 1) refused.set(due[0]!, causeIn(output));
    else attempts.push(due.slice(0, due.length >> 1), due.slice(due.length >> 1));
  }
  return refused;
}

export async function checkBackEnd(library: LibraryFile, backEnd: BackEnd): Promise<Finding[]> {
  const groups = groupsOf(library);
  if (groups.size === 0) return [];
  const graph = new CallGraph(library);
  const candidates = library.modules[0]!.symbols.filter((symbol) => groups.has(symbol));
  const batches = Array.from({ length: Math.ceil(candidates.length / batchSize) }, (_, index) =>
    candidates.slice(index * batchSize, (index + 1) * batchSize),
  );
  const refused = await withCompiler(library, candidates, backEnd, async (compile) => {
    const results = await Promise.all(batches.map((batch) => refusals(library, graph, batch, compile)));
    return results.flatMap((result) => [...result]);
  });
  const causes = new Map<ModuleSymbol, string>();
  for (const [symbol, cause] of refused) for (const each of groups.get(symbol) ?? [symbol]) causes.set(each, cause);
  // A map's iterator also visits what is added on the way.
  for (const [symbol, cause] of causes)
    for (const user of graph.usersOf(symbol)) if (!causes.has(user)) causes.set(user, cause);
  return library.exports
    .filter((symbol) => causes.has(symbol))
    .map((symbol) => ({
      check: "backEnd",
      symbol: symbol.name,
      message: `the back end cannot compile '${demangle(symbol.name)}' (${causes.get(symbol)})`,
      known: false,
    }));
}
