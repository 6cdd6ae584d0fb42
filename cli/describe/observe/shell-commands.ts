// Splits a shell line that CMake wrote into plain commands, and refuses whatever else a shell would do.
import { parse } from "shell-quote";
import { cannotExpress } from "../run.ts";

export interface ShellCommand {
  readonly words: string[];
  /** The file after `>`. */
  stdout?: string;
}

export function shellCommands(line: string): ShellCommand[] {
  // A large tree has thousands of lines with nothing to unquote.
  const pieces = line.split(" && ");
  if (pieces.every((piece) => /^[\w./=+:,@-][\w ./=+:,@-]*$/.test(piece)))
    return pieces.map((piece) => ({ words: piece.trimEnd().split(/ +/) }));
  const refuse = (what: string): never => {
    throw cannotExpress(line, `it needs a shell for ${what}`);
  };
  if (/(?<!\\)(`|\$\()/.test(line)) refuse("a command inside a command");
  const tokens = parse(line, (name) => (name ? refuse(`'$${name}'`) : "$"));
  const commands: ShellCommand[] = [{ words: [] }];
  for (let index = 0; index < tokens.length; index++) {
    const [token, next, command] = [tokens[index]!, tokens[index + 1], commands.at(-1)!];
    if (typeof token === "string") command.words.push(token);
    else if ("comment" in token) break;
    else if (token.op === "&&") commands.push({ words: [] });
    else if (token.op === ">" && typeof next === "string" && command.stdout === undefined && !/\s\d>/.test(line)) {
      command.stdout = next;
      index++;
    } else refuse(`'${token.op === "glob" ? token.pattern : token.op}'`);
  }
  return commands.filter(({ words }) => words.length > 0);
}
