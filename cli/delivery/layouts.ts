// The install layouts by name: those in targets/layouts, and those that a project's descriptions state.
import { readFileSync } from "node:fs";
import { type Layout, layoutSchema } from "../project/install-schema.ts";
import { InputError } from "../support/errors.ts";
import { shippedLayouts } from "../support/shipped-layouts.ts";
import { suggestion } from "../support/suggest.ts";

export const defaultLayout = "upstream";

export type Layouts = ReadonlyMap<string, Layout>;

export function chooseLayouts(described: Readonly<Record<string, Layout>>, names: readonly string[] = []): Layouts {
  const shipped = shippedLayouts();
  const layoutOf = (name: string): Layout => {
    if (Object.hasOwn(described, name)) return described[name]!;
    const file = shipped.get(name);
    if (file) return layoutSchema.parse(JSON.parse(readFileSync(file, "utf8")));
    throw new InputError(
      `unknown layout '${name}'${suggestion(name, new Set([...shipped.keys(), ...Object.keys(described)]))}`,
    );
  };
  return new Map((names.length > 0 ? names : [defaultLayout]).map((name) => [name, layoutOf(name)]));
}

/**
 * The targets that these layouts place; undefined if they name none, or one of them places whatever is built.
 * `described` holds the names and short names of the project's targets.
 */
export function targetsPlaced(layouts: Layouts, described: readonly string[]): string[] | undefined {
  const targets = [...layouts.values()].flatMap(({ libraries, partial }) => {
    const named = libraries.map(({ target, optional }) => (optional ? undefined : target));
    const present = named.filter((target) => target === undefined || described.includes(target));
    return partial && present.length > 0 ? present : named;
  });
  return targets.length > 0 && targets.every((target) => target !== undefined) ? [...new Set(targets)] : undefined;
}

/** `present` holds the names and short names of the targets at hand. */
export function requireTargets(layouts: Layouts, present: readonly string[]): void {
  for (const [name, { libraries, partial }] of layouts) {
    const needed = new Set(libraries.flatMap(({ target, optional }) => (target && !optional ? target : [])));
    const absent = [...needed].filter((target) => !present.includes(target));
    if (absent.length === 0 || (partial && absent.length < needed.size)) continue;
    const quoted = absent.map((target) => `'${target}'`).join(partial ? " or " : " and ");
    throw new InputError(`the layout '${name}' needs ${quoted}; build with -t ${absent.join(",")} too`);
  }
}
