// The folder of a kit, whether it tests builtins or times them, and the first two lines of the results that it writes.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { errorCode, errorMessage, InputError } from "../../support/errors.ts";

/** The file `kit` comes first, so that a half-written kit is known for one. `run` comes last, so that none can be run. */
export type KitFiles = Map<string, string | Buffer>;

const kitFile = /^(run|(\d\.)?library|[\d-]+\.(code|jobs|kernels))$/;

/** The text of the file `kit`. The program copies all but its first line into the results. */
export const kitList = (driver: string, units: number, format: string, header: object): string =>
  `${driver} ${units}\n${format}\n${JSON.stringify(header)}\n`;

/** Before any long work. An earlier kit may be replaced, and results that lie beside it stay. */
export function checkKitFolder(folder: string): void {
  let names;
  try {
    names = existsSync(folder) ? readdirSync(folder) : [];
    if (
      names.length === 0 ||
      (names.includes("kit") && /^\w+ \d+\nclcforge-/.test(readFileSync(join(folder, "kit"), "utf8")))
    )
      return;
  } catch (error) {
    throw new InputError(`--kit: cannot use '${folder}' (${errorMessage(error)}); name a new or empty folder`);
  }
  throw new InputError(`--kit: '${folder}' holds other files, such as '${names[0]}'; name a new or empty folder`);
}

/** Gives the kit's size. */
export function writeKitFolder(folder: string, files: KitFiles): number {
  try {
    mkdirSync(folder, { recursive: true });
    for (const old of readdirSync(folder)) if (kitFile.test(old)) rmSync(join(folder, old));
    for (const [file, content] of files)
      writeFileSync(join(folder, file), content, { mode: file === "run" ? 0o777 : 0o666 });
  } catch (error) {
    throw new InputError(`--kit: cannot write '${folder}' (${errorMessage(error)}); name another folder`);
  }
  return [...files.values()].reduce((sum, content) => sum + Buffer.byteLength(content), 0);
}

export function unusableResults(
  path: string,
  cause: string,
  advice = "run the kit again, and copy all that it writes",
): InputError {
  return new InputError(`cannot use the results '${path}': ${cause}; ${advice}`);
}

/** `read` takes the whole text, and throws an error that says what is wrong with it. */
export function readKitResults<Header, Body>(
  path: string,
  format: string,
  version: number,
  schema: z.ZodType<Header>,
  read: (text: string) => Body,
): Header & Body {
  let body: Body;
  let header: string;
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    const [first = "", second = ""] = text.split(/\r?\n/, 2);
    const found = Number(new RegExp(`^${format} (\\d+)$`).exec(first)?.[1]);
    if (found > version) throw new Error(`its version is ${found}, which needs a newer clcforge`);
    if (found < version) throw unusableResults(path, "an older clcforge made the kit", "make the kit again");
    if (found !== version)
      throw new Error(
        format.startsWith(text.trim()) ? "it is cut short" : "it holds no results of a kit of this command",
      );
    [body, header] = [read(text), second];
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw unusableResults(path, errorCode(error) === "ENOENT" ? "there is no such file" : errorMessage(error));
  }
  try {
    return { ...schema.parse(JSON.parse(header)), ...body };
  } catch {
    throw unusableResults(path, "line 2 is damaged");
  }
}
