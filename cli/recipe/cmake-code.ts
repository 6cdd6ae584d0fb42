// Which variables a tree's own CMake files would read. The files are read as text, and never run here.
import type { Tree } from "../project/tree.ts";

export class CMakeCode {
  /** The real paths of the tree's CMake files and templates. None if it has no CMake project. */
  readonly files: readonly string[];
  readonly #text: string;

  constructor(tree: Tree) {
    // Recipes often build within the tree, and what CMake writes there mentions every variable.
    const staged = tree.isFile("src/CMakeLists.txt") ? tree.filesUnder("src", { skipsBuilds: true }) : [];
    this.files = staged.filter((path) => /(\/CMakeLists\.txt|\.cmake|\.in)$/.test(path)).map((path) => tree.real(path));
    const texts = this.files.map((path) => tree.view.bytes(path).toString());
    this.#text = texts.join("\n").replace(/^[ \t]*#.*/gm, "");
  }

  has(pattern: RegExp): boolean {
    return pattern.test(this.#text);
  }

  /** Whether the code names the variable outright, or puts its name together as in LLVM_TOOL_${tool} or ${target}_devices. */
  mentions(variable: string): boolean {
    if (new RegExp(`(?<!\\w)${variable.replace(/[^\w-]/g, ".")}(?!\\w)`).test(this.#text)) return true;
    const composed = new Set(this.#text.match(/\w*(\$\{\w+\}\w*)+/g));
    return [...composed]
      .filter((name) => /^\w+_\$|\}_\w+$/.test(name))
      .some((name) => new RegExp(`^${name.replace(/\$\{\w+\}/g, ".+")}$`).test(variable));
  }

  /** The languages that it enables, besides those of programs for this machine. */
  get languages(): string[] {
    const calls = Array.from(this.#text.matchAll(/enable_language\s*\(([^)]*)/g), (match) => match[1]!);
    return (calls.join(" ").match(/[A-Za-z_]+/g) ?? []).filter((language) => language !== "C" && language !== "CXX");
  }
}
