// Has Python report the modules that a generator imports and the files that it opens, so that they count as its inputs.
import { posix } from "node:path";
import type { LibraryContext } from "./context.ts";

/** Python runs a module of this name at its start, if one lies on its path. */
const startupModule = String.raw`import atexit, os, sys

depfile = os.environ.pop("CLCFORGE_DEPFILE", None)
opened = set()

def notice(event, arguments):
    if event == "open" and isinstance(arguments[0], (str, os.PathLike)) and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        opened.add(os.path.abspath(arguments[0]))

def staged(path):
    # A key must not depend on where the tree lies, and Python has resolved the link to it.
    real = os.path.realpath(path)
    for mount in ("src", "config", "out", "text"):
        top = os.path.realpath(os.path.join(root, mount))
        if real.startswith(top + "/"):
            return mount + real[len(top):]
    beside = os.path.dirname(os.path.realpath(os.path.join(root, "src")))
    return "src/.." + real[len(beside):] if beside != "/" and real.startswith(beside + "/") else real

def report():
    files = opened | {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    own = (os.path.dirname(os.__file__) + "/", "/proc/", "/dev/", "/sys/")
    names = {staged(path) for path in files if os.path.isfile(path) and not path.startswith(own) and not path.endswith(".pyc")}
    words = [name.replace(" ", "\\ ").replace("#", "\\#").replace("$", "$$") for name in sorted(names) if not name.startswith("text/")]
    with open(os.path.join(root, depfile), "w") as file:
        file.write("object: " + " ".join(words) + "\n")

if depfile:
    root = os.getcwd()
    sys.addaudithook(notice)
    atexit.register(report)
`;

export interface PythonReads {
  readonly env: Readonly<Record<string, string>>;
  readonly files: readonly string[];
}

/** Undefined unless the command runs Python, with its start-up module allowed. */
export function pythonReads(
  { graph, tree }: LibraryContext,
  [program, ...args]: readonly string[],
  env: Readonly<Record<string, string>>,
  depfile: string,
): PythonReads | undefined {
  const isPython = /(^|\/)python[\d.]*$|\.py$/.test(program!);
  if (!isPython || /^-[a-zA-Z]*[EIS]/.test(args[0] ?? "")) return undefined;
  const startup = graph.text("sitecustomize.py", startupModule);
  // A new module beside the script would take the place of one that was found elsewhere, and no report could say so.
  const script = [program!, ...args].find((word) => /^(src|config)\/.*\.py$/.test(word));
  const beside = script
    ? tree.filesUnder(posix.dirname(script), { depth: 1 }).filter((path) => path.endsWith(".py"))
    : [];
  return {
    env: {
      PYTHONPATH: [posix.dirname(startup), env.PYTHONPATH ?? []].flat().join(":"),
      // Python would otherwise write __pycache__ into the tree.
      PYTHONDONTWRITEBYTECODE: "1",
      CLCFORGE_DEPFILE: depfile,
    },
    files: [startup, ...beside],
  };
}
