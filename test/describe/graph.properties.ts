import fc from "fast-check";
import { isDeepStrictEqual } from "node:util";
import { shellCommands } from "../../cli/describe/observe/shell-commands.ts";
import { readNinja } from "../../cli/formats/ninja.ts";
import { noise, unlessRefused } from "../support/text-noise.ts";

const path = fc.stringMatching(/^[a-z][a-z/ $:#.é-]{0,8}$/u);
const inNinja = (text: string) => text.replace(/[$ :]/g, "$$$&");
export const word = fc.stringMatching(/^[a-z=/ "'\\$;&|<>*#(é-]{1,8}$/u);
/** As CMake quotes an argument. */
export const inShell = (text: string) => (/^[\w=/-]+$/.test(text) ? text : `"${text.replace(/["\\$`]/g, "\\$&")}"`);

export const properties = {
  "a Ninja file gives back its paths and commands": fc.property(
    fc.array(fc.tuple(path, fc.array(path), word, fc.constantFrom(" ", " $\n    ", " | ", " || "))),
    fc.constantFrom("\n", "\r\n"),
    (edges, newline) => {
      const statements = edges.map(
        ([output, inputs, command, gap]) =>
          `# a comment\nbuild ${inNinja(output)}: run${gap}${inputs.map(inNinja).join(" ")}\n  own = ${inNinja(command)}\n`,
      );
      const text = `tool = x\nrule run\n  command = \${tool} $own\n${statements.join("\n")}`.replaceAll("\n", newline);
      return isDeepStrictEqual(
        readNinja("build.ninja", () => text).map((edge) => [edge.outputs, edge.inputs, edge.variable("command")]),
        edges.map(([output, inputs, command]) => [[output], inputs, `x ${command}`]),
      );
    },
  ),

  "a shell line gives back its words": fc.property(
    fc.array(fc.array(word, { minLength: 1 }), { minLength: 1 }),
    (commands) =>
      isDeepStrictEqual(
        shellCommands(commands.map((words) => words.map(inShell).join(" ")).join(" && ")).map(({ words }) => words),
        commands,
      ),
  ),

  "any text is read or refused": fc.property(
    noise(["build ", "rule ", "a", ":", " ", "\n", "  ", "$", "$\n", "${a}", "=", "|", "&&", ">", '"', "'", "\\"]),
    (text) => {
      unlessRefused(() => readNinja("build.ninja", () => text).map((edge) => edge.variable("a")));
      unlessRefused(() => shellCommands(text.slice(0, 2000)));
    },
  ),
};
