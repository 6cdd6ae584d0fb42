// Writes a .pc file, in the forms that both pkg-config and pkgconf read back whole.
import type { PkgConfig } from "../project/install-schema.ts";
import { InputError } from "../support/errors.ts";

// The two programs differ over these, or have no escape for them.
const unwritable = /[\n\r\\]|\$[{$]|\s$|'.*"|".*'/;

/** Its `variables` hold real folders. */
export function pkgConfigText({ name, description, version, variables, cflags, libs }: PkgConfig): string {
  const assignments = Object.entries(variables).map(([variable, folder]) => {
    if (unwritable.test(folder)) {
      throw new InputError(
        `a .pc file cannot hold the folder '${folder}'; choose one with no line break, backslash, $$, \${, final space or mix of ' and "`,
      );
    }
    return `${variable}=${folder.replaceAll("#", "\\#")}`;
  });
  const flag = (field: string, option: string, variable: string | undefined): string[] => {
    if (variable === undefined) return [];
    if (!Object.hasOwn(variables, variable)) throw new InputError(`${name}.pc has no variable '${variable}'; add it`);
    // A variable stays bare, since --variable would print any escape; its use is what gets quoted.
    const quote = variables[variable]!.includes('"') ? "'" : /[\s']/.test(variables[variable]!) ? '"' : "";
    return [`${field}: ${option}${quote}\${${variable}}${quote}`];
  };
  const fields = [`Name: ${name}`, `Description: ${description}`, `Version: ${version}`];
  return [...assignments, "", ...fields, ...flag("Cflags", "-I", cflags), ...flag("Libs", "-L", libs), ""].join("\n");
}
