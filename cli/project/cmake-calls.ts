// Splits a CMake file into its calls (cmake-language(7)). It evaluates nothing.
import { InputError } from "../support/errors.ts";

export interface CMakeArgument {
  readonly text: string;
  readonly line: number;
}

export interface CMakeCall {
  /** In lower case, since CMake ignores a command's case. */
  readonly name: string;
  readonly args: readonly CMakeArgument[];
  readonly line: number;
}

interface Token extends CMakeArgument {
  readonly kind: "open" | "close" | "word";
}

function* tokens(text: string, file: string): Generator<Token> {
  const pattern = /\s+|(#?)\[(=*)\[|#.*|[()]|"([^"\\]*(?:\\[^][^"\\]*)*)"|(?:[^\s()#"\\]|\\.)+/y;
  let line = 1;
  for (let start = 0; start < text.length; start = pattern.lastIndex) {
    const match = pattern.exec(text);
    if (!match)
      throw new InputError(`a quote is never closed, or a backslash escapes nothing`, { place: `${file}:${line}` });
    const [whole, comment, equals, quoted] = match;
    if (equals !== undefined) {
      const end = text.indexOf(`]${equals}]`, pattern.lastIndex);
      if (end < 0) throw new InputError(`'${whole}' is never closed`, { place: `${file}:${line}` });
      if (!comment) yield { kind: "word", text: text.slice(pattern.lastIndex, end), line };
      pattern.lastIndex = end + equals.length + 2;
    } else if (whole === "(" || whole === ")") yield { kind: whole === "(" ? "open" : "close", text: whole, line };
    else if (!/^[\s#]/.test(whole)) yield { kind: "word", text: quoted ?? whole, line };
    line += text.slice(start, pattern.lastIndex).split("\n").length - 1;
  }
}

export function parseCMakeCalls(text: string, file: string): CMakeCall[] {
  const calls: CMakeCall[] = [];
  let name: Token | undefined;
  let args: CMakeArgument[] = [];
  let depth = 0;
  for (const token of tokens(text, file)) {
    if (depth > 0) {
      depth += { open: 1, close: -1, word: 0 }[token.kind];
      if (depth > 0) args.push({ text: token.text, line: token.line });
      else {
        calls.push({ name: name!.text.toLowerCase(), args, line: name!.line });
        [name, args] = [undefined, []];
      }
    } else if (!name && token.kind === "word") name = token;
    else if (name && token.kind === "open") depth = 1;
    else
      throw new InputError(`'${(name ?? token).text}' stands outside any call`, {
        place: `${file}:${(name ?? token).line}`,
      });
  }
  if (name) throw new InputError(`the call to '${name.text}' is never closed`, { place: `${file}:${name.line}` });
  return calls;
}
