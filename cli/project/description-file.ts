// Reads one description file, and says where in it a mistake stands.
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import type * as z from "zod";
import type { FileView } from "../disk/file-view.ts";
import { InputError } from "../support/errors.ts";
import { suggestion } from "../support/suggest.ts";
import { type Description, descriptionSchema } from "./schema.ts";

export type KeyPath = readonly PropertyKey[];

const deepestNesting = 64;
const longestString = 16384;

export class DescriptionFile {
  readonly path: string;
  readonly data: Description;
  /** Made from a tree's CMake, and held in no file. */
  readonly isDerived: boolean;
  readonly #text: string;
  readonly #tree: Node;

  constructor(view: Pick<FileView, "text">, path: string, isDerived = false) {
    this.path = path;
    this.isDerived = isDerived;
    this.#text = view.text(path);
    this.#refuseExcess();
    const errors: ParseError[] = [];
    const tree = parseTree(this.#text, errors, { allowTrailingComma: true });
    if (errors[0] || !tree) {
      const words = errors[0] ? printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&") : "empty";
      const cause = words.toLowerCase().replace("invalid escape character", "$&; write a path with /");
      throw new InputError(`not valid JSON: ${cause}`, { place: this.#place(errors[0]?.offset ?? 0) });
    }
    this.#tree = tree;
    this.#refuseRepeatedKeys(tree);
    // Each file is parsed once, so compiling the schema would cost more than it saves.
    const parsed = descriptionSchema.safeParse(structuredClone(getNodeValue(tree)), {
      error: wordIssue,
      jitless: true,
    });
    if (!parsed.success) throw this.#mistake(parsed.error.issues, []);
    this.data = parsed.data;
  }

  /** An error about the value at this key. */
  error(key: KeyPath, mistake: string | InputError, at: KeyPath = key): InputError {
    let node: Node | undefined;
    for (let depth = at.length; !node; depth--) node = findNodeAtLocation(this.#tree, at.slice(0, depth) as string[]);
    const name = key.map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`)).join("");
    const cause = typeof mistake === "string" ? new InputError(mistake) : mistake;
    const problem = name ? `${name.slice(1)}: ${cause.problem}` : cause.problem;
    return new InputError(problem, { place: this.#place(node.offset), advice: cause.advice, cause });
  }

  #place(offset: number): string {
    return `${this.path}:${this.#text.slice(0, offset).split(/\r\n?|\n/).length}`;
  }

  /** Before the parser proper, which recurses. */
  #refuseExcess(): void {
    const refuse = (offset: number, message: string): never => {
      throw new InputError(message, { place: this.#place(offset) });
    };
    let depth = 0;
    const enter = (offset: number): void => {
      if (++depth > deepestNesting) refuse(offset, `nested more than ${deepestNesting} deep; is a bracket unclosed?`);
    };
    const leave = (): void => void depth--;
    const measure = (value: unknown, offset: number, length: number): void => {
      if (String(value).includes("\0")) refuse(offset, "no path or argument can hold '\\u0000'; take it out");
      if (length > longestString)
        refuse(offset, `a string is longer than ${longestString} characters; put it in a file`);
    };
    const nesting = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave };
    visit(this.#text, { ...nesting, onObjectProperty: measure, onLiteralValue: measure });
  }

  #refuseRepeatedKeys(node: Node): void {
    const seen = new Set<unknown>();
    for (const child of node.children ?? []) {
      const key: unknown = child.type === "property" ? child.children![0]!.value : child;
      if (seen.has(key))
        throw new InputError(`key '${String(key)}' stands twice; keep one`, { place: this.#place(child.offset) });
      seen.add(key);
      this.#refuseRepeatedKeys(child);
    }
  }

  #mistake(issues: readonly z.core.$ZodIssue[], parent: KeyPath): InputError {
    // A misspelt key also makes a required one missing, and the spelling is the cause.
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
    const key = [...parent, ...issue.path];
    if (issue.code === "unrecognized_keys") return this.error(key, issue.message, [...key, issue.keys[0]!]);
    if (issue.code !== "invalid_union") return this.error(key, issue.message);
    const hasOtherShape = ([first]: z.core.$ZodIssue[]): boolean =>
      first!.path.length === 0 && ["invalid_type", "invalid_value"].includes(first!.code);
    const [closest] = issue.errors.filter((branch) => !hasOtherShape(branch)).sort((a, b) => a.length - b.length);
    if (closest) return this.#mistake(closest, key);
    const expected = new Set(issue.errors.map(([first]) => first!.message.replace(/^expected /, "")));
    return this.error(key, `expected ${[...expected].join(" or ")}`);
  }
}

export function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys((issue.inst as z.ZodObject).shape);
    return `unknown key '${issue.keys[0]}'${suggestion(issue.keys[0]!, known)}`;
  }
  if (issue.code === "invalid_value") return `expected ${issue.values.map((value) => `'${String(value)}'`).join(", ")}`;
  if (issue.code !== "invalid_type") return undefined;
  const plainer: Record<string, string> = { record: "object", array: "list", int: "integer" };
  const kind = plainer[issue.expected] ?? issue.expected;
  return `${issue.input === undefined ? "missing; " : ""}expected ${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind}`;
}
