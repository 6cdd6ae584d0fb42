// The list that a CMake file gives one of its variables. It follows set(), list() and foreach() over plain words, and
// the description answers each condition. Whatever else could change the list is refused, never skipped.
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { type CMakeArgument, type CMakeCall, parseCMakeCalls } from "./cmake-calls.ts";

export interface VariableQuery {
  readonly variable: string;
  /** Whether each condition holds, by its words. */
  readonly if?: Readonly<Record<string, boolean>>;
}

/** A call, or a block with one branch for each `if`, `elseif` and `else`. */
interface Statement {
  readonly call: CMakeCall;
  readonly branches?: { readonly call: CMakeCall; readonly body: Statement[] }[];
}

const blocks = new Set(["if", "foreach", "while", "function", "macro", "block"]);
const deepestBlock = 64;
/** Lists that each name the last several times would otherwise take any time and memory. */
const mostWork = 1_000_000;
const reference = /\$\{(\w+)\}/g;

function statementsOf(calls: readonly CMakeCall[], file: string): Statement[] {
  const top: Statement[] = [];
  const open: Required<Statement>[] = [];
  for (const call of calls) {
    const block = open.at(-1);
    if (block && call.name === `end${block.call.name}`) open.pop();
    else if (block && /^else(if)?$/.test(call.name)) block.branches.push({ call, body: [] });
    else {
      const branches = blocks.has(call.name) ? [{ call, body: [] }] : undefined;
      (block?.branches.at(-1)!.body ?? top).push({ call, branches });
      if (branches && open.push({ call, branches }) > deepestBlock)
        throw new InputError(`blocks nest more than ${deepestBlock} deep`, { place: `${file}:${call.line}` });
    }
  }
  const { call } = open[0] ?? {};
  if (call) throw new InputError(`this ${call.name}() has no end${call.name}()`, { place: `${file}:${call.line}` });
  return top;
}

/** A call that names a variable without `${}` may change it. */
function changesAny({ call, branches }: Statement, names: ReadonlySet<string>): boolean {
  if (branches) return branches.some(({ body }) => body.some((inner) => changesAny(inner, names)));
  if (call.name === "message" || (call.name === "set" && call.args.at(-1)?.text === "PARENT_SCOPE")) return false;
  if (call.name === "list" && /^(LENGTH|GET|FIND|JOIN|SUBLIST)$/.test(call.args[0]?.text ?? ""))
    return names.has(call.args.at(-1)!.text);
  return call.args.slice(0, { set: 1, unset: 1 }[call.name]).some(({ text }) => names.has(text));
}

/** The variable, and those from which it is made. */
function namesBehind(variable: string, calls: readonly CMakeCall[]): Set<string> {
  const names = new Set([variable]);
  for (const name of names) {
    const feeds = (call: CMakeCall): boolean => changesAny({ call }, new Set([name]));
    for (const { text } of calls.filter(feeds).flatMap(({ args }) => args))
      for (const [, other] of text.matchAll(reference)) names.add(other!);
  }
  return names;
}

/** `folder` stands for CMAKE_CURRENT_SOURCE_DIR and CMAKE_CURRENT_LIST_DIR. */
export function readCMakeVariable(text: string, file: string, query: VariableQuery, folder = "."): CMakeArgument[] {
  const calls = parseCMakeCalls(text, file);
  const names = namesBehind(query.variable, calls);
  const values = new Map<string, CMakeArgument[]>(
    ["SOURCE", "LIST"].map((kind) => [`CMAKE_CURRENT_${kind}_DIR`, [{ text: folder, line: 1 }]]),
  );
  let room = mostWork;
  const refuse = (line: number, what: string): never => {
    throw new InputError(`cannot read ${what} for '${query.variable}'; list its entries in the description`, {
      place: `${file}:${line}`,
    });
  };
  const spend = (work: number, line: number): void => void ((room -= work) < 0 && refuse(line, "so long a list"));

  const expand = ({ text, line }: CMakeArgument): CMakeArgument[] => {
    if (/\$[{<]|\$\w+\{|\\/.test(text.replace(reference, ""))) refuse(line, `'${text}'`);
    const valueOf = (name: string): CMakeArgument[] => {
      const value = values.get(name) ?? refuse(line, `'\${${name}}', which this file has not set,`);
      spend(
        value.reduce((sum, item) => sum + item.text.length, 1),
        line,
      );
      return value;
    };
    // Its entries keep the lines that hold them.
    const [, whole] = /^\$\{(\w+)\}$/.exec(text) ?? [];
    if (whole) return valueOf(whole);
    const filled = text.replace(reference, (_, name: string) =>
      valueOf(name)
        .map((item) => item.text)
        .join(";"),
    );
    return filled.split(";").flatMap((part) => (part ? { text: part, line } : []));
  };

  const holds = ({ name, args, line }: CMakeCall): boolean => {
    if (name === "else") return true;
    const [condition, answers] = [args.map(({ text }) => text).join(" "), query.if ?? {}];
    if (Object.hasOwn(answers, condition)) return answers[condition]!;
    throw new InputError(
      `'${query.variable}' depends on a condition; answer it with "if": { ${JSON.stringify(condition)}: true } or false`,
      { place: `${file}:${line}` },
    );
  };

  const change = ({ name, args, line }: CMakeCall): void => {
    const verb = name === "list" ? args[0]!.text : name;
    const [target, ...rest] = args.slice(name === "list" ? 1 : 0);
    const known = ["set", "unset", "APPEND", "PREPEND", "REMOVE_ITEM"].includes(verb);
    if (!known || !target || rest.some(({ text }) => text === "CACHE")) return refuse(line, `this ${name}()`);
    const [before, items] = [values.get(target.text) ?? [], rest.flatMap(expand)];
    spend(before.length, line);
    const given = new Set(items.map(({ text }) => text));
    if (verb === "REMOVE_ITEM")
      values.set(
        target.text,
        before.filter(({ text }) => !given.has(text)),
      );
    else
      values.set(target.text, [...(verb === "APPEND" ? before : []), ...items, ...(verb === "PREPEND" ? before : [])]);
  };

  const changes = calls.filter((call) => changesAny({ call }, names)).map(({ line }) => line);
  // Before the first change, leaving gives no list at all.
  const leavesEarly = ({ call, branches }: Statement): boolean =>
    branches
      ? call.name === "if" && branches.some(({ body }) => body.some(leavesEarly))
      : /^(return|break|continue)$/.test(call.name) && call.line > changes[0]! && call.line < changes.at(-1)!;

  const run = (statements: readonly Statement[]): void => {
    for (const { call, branches } of statements.filter((each) => changesAny(each, names) || leavesEarly(each))) {
      spend(1, call.line);
      if (!branches) change(call);
      else if (call.name === "if") run(branches.find((branch) => holds(branch.call))?.body ?? []);
      else if (call.name !== "foreach" || /^(IN|RANGE)?$/.test(call.args[1]?.text ?? ""))
        refuse(call.line, `this ${call.name}()`);
      else {
        for (const item of call.args.slice(1).flatMap(expand)) {
          values.set(call.args[0]!.text, [item]);
          run(branches[0]!.body);
        }
      }
    }
  };

  run(statementsOf(calls, file));
  const list = values.get(query.variable);
  if (list) return list;
  const others = calls.flatMap(({ name, args }) =>
    /^(set|list)$/.test(name) ? (args[Number(name === "list")]?.text ?? []) : [],
  );
  throw new InputError(`${file}: it does not set '${query.variable}'${suggestion(query.variable, others)}`);
}
