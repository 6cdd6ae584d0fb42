// Writes the description of a tree: what its own CMake builds, or what its descriptions come to.
import { basename, dirname, relative, resolve } from "node:path";
import { describeTree } from "../builder/ask-tree.ts";
import { openDescribed, openToRead } from "../builder/open-workspace.ts";
import type { PlanningOptions } from "../builder/options.ts";
import { writeNamedOutput } from "../disk/named-output.ts";
import { realPlace } from "../disk/paths.ts";
import { descriptionText } from "../project/description-text.ts";
import { descriptionsFolder } from "../project/release.ts";
import { resolvedDescription } from "../project/resolved.ts";
import type { Description } from "../project/schema.ts";
import { selectTargets } from "../project/targets.ts";
import { errorCode, errorMessage, InputError } from "../support/errors.ts";
import { validOptions } from "./option-schemas.ts";

export interface DescribeOptions extends PlanningOptions {
  /** Give the project's description with every `extends` applied. */
  readonly resolved?: boolean;
  /** The file to write. */
  readonly output?: string;
  /** For CMake, as in `build`. */
  readonly memoryLimit?: number;
  readonly timeLimit?: number;
}

export interface DescribeResult {
  /** The description, as JSON. */
  readonly text: string;
  readonly path?: string;
}

async function fromCMake(options: DescribeOptions, path: string | undefined): Promise<Description> {
  if (options.bundled)
    throw new InputError("the bundled library has no CMake to ask; pass --resolved for its description");
  const asking = { ...options, fromCmake: true };
  const workspace = openDescribed({ ...asking, afresh: options.config === undefined });
  const { root, tree, descriptions } = workspace.project;
  if (!tree.isFile("src/CMakeLists.txt"))
    throw new InputError(`'${root}' has no CMakeLists.txt; pass --resolved for the description that it has`);
  const base = descriptions.at(-1)!.path;
  if (descriptions.some((file) => path !== undefined && realPlace(file.path) === realPlace(path)))
    throw new InputError(`the description would extend '${path}'; choose another file with -o`);
  const name =
    dirname(base) === descriptionsFolder ? basename(base, ".json") : path ? relative(dirname(path), base) : base;
  const { version, cmake, llvm, ...rest } = await describeTree(workspace, asking);
  return { version, extends: name, cmake, llvm, ...rest };
}

async function resolvedOf(options: DescribeOptions): Promise<Description> {
  const { project } = await openToRead(options);
  const targets = options.targets?.length ? selectTargets(project.targets, options.targets) : project.targets;
  return resolvedDescription({ ...project, targets });
}

export async function describe(given: DescribeOptions = {}): Promise<DescribeResult> {
  const options = await validOptions("describe", given);
  if (options.output === "") throw new InputError("-o is empty; name a file, or leave the option out");
  const path = options.output && resolve(options.output);
  const text = descriptionText(await (options.resolved ? resolvedOf(options) : fromCMake(options, path)));
  try {
    if (path) await writeNamedOutput(path, text);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new InputError(`cannot write '${path}' (${errorMessage(error)}); choose another file with -o`);
  }
  return { text, path };
}
