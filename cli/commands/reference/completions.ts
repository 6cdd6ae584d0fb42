// Completion for bash, zsh and fish. Each offers the commands, their flags and the choices of a value, and otherwise files.
import { type CommandOutline, everyCommand, type Flag, type Outline } from "./outline.ts";

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** The words that may stand where no flag does: the subcommands, or the choices of an argument. */
const wordsOf = ({ subcommands, arguments: operands }: CommandOutline): string[] => [
  ...subcommands.map(({ path }) => path.at(-1)!),
  ...operands.flatMap(({ choices = [] }) => choices),
];

/** The longest path comes first, so that it is matched before its parent. */
const deepestFirst = (outline: Outline): CommandOutline[] =>
  everyCommand(outline).sort((a, b) => b.path.length - a.path.length);

const patternOf = ({ path }: CommandOutline): string => (path.length > 0 ? `${quoted(`${path.join(" ")} `)}*` : "*");

export function bash(outline: Outline): string {
  const branches = deepestFirst(outline).map((command) => {
    const values = command.flags
      .filter(({ takesValue }) => takesValue)
      .map(
        ({ names, choices = [] }) => `[${names.join(`]=${quoted(choices.join(" "))} [`)}]=${quoted(choices.join(" "))}`,
      );
    return `    ${patternOf(command)})
      words=${quoted(wordsOf(command).join(" "))}
      flags=${quoted(command.flags.flatMap(({ names }) => names).join(" "))}
      values=(${values.join(" ")}) ;;`;
  });
  return `_clcforge() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} words flags
  local -A values
  case "\${COMP_WORDS[*]:1:COMP_CWORD-1} " in
${branches.join("\n")}
  esac
  if [[ -n \${values[$previous]+taken} ]]; then words=\${values[$previous]}
  elif [[ $current == -* ]]; then words=$flags
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _clcforge clcforge
`;
}

function zshFlags({ names, description, takesValue, choices }: Flag): string[] {
  const value = takesValue ? `:value:${choices ? `(${choices.join(" ")})` : "_files"}` : "";
  // A flag that takes a value may be repeated.
  return names.map((name) =>
    quoted(`${takesValue ? "*" : ""}${name}[${description.replace(/[[\]:\\]/g, "\\$&")}]${value}`),
  );
}

export function zsh(outline: Outline): string {
  const branches = deepestFirst(outline).map((command) => {
    const words = wordsOf(command);
    const specifications = [
      ...command.flags.flatMap(zshFlags),
      quoted(words.length > 0 ? `1:word:(${words.join(" ")})` : "*:file:_files"),
    ];
    return `  ${patternOf(command)})
    shift ${command.path.length} words
    (( CURRENT -= ${command.path.length} ))
    _arguments ${specifications.join(" \\\n      ")} ;;`;
  });
  return `#compdef clcforge
case "\${words[2,CURRENT-1]} " in
${branches.join("\n")}
esac
`;
}

export function fish(outline: Outline): string {
  const text = (words: string): string => `'${words.replace(/['\\]/g, "\\$&")}'`;
  const lines = everyCommand(outline).flatMap((command) => {
    const start = `complete -c clcforge -n ${text(`__clcforge_is_in ${command.path.join(" ")}`)}`;
    const flags = command.flags.map(({ names, description, takesValue, choices }) => {
      const spellings = names.map((name) => name.replace(/^--?/, (dashes) => (dashes === "--" ? "-l " : "-s ")));
      const value = choices ? ` -x -a ${text(choices.join(" "))}` : takesValue ? " -r" : "";
      return `${start} ${spellings.join(" ")}${value} -d ${text(description)}`;
    });
    return [
      ...command.subcommands.map(({ path, description }) => `${start} -f -a ${path.at(-1)} -d ${text(description)}`),
      ...command.arguments.flatMap(({ choices }) => (choices ? `${start} -f -a ${text(choices.join(" "))}` : [])),
      ...flags,
    ];
  });
  const paths = deepestFirst(outline).map(({ path }) => text(path.join(" ")));
  return `# Whether the arguments are the words of the command that is being typed.
function __clcforge_is_in
  set -l typed (commandline -opc)
  for path in ${paths.slice(0, -1).join(" ")}
    if string match -q -- "$path *" "$typed[2..] "
      test "$argv" = $path
      return
    end
  end
  test -z "$argv"
end
${lines.join("\n")}
`;
}
