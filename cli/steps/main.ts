// clcforge's own steps, as a program of their own: its digest keys them, and it starts without the driver's code.
import { readFileSync, writeFileSync } from "node:fs";
import { rewriteLinkage } from "../formats/linkage.ts";
import { runAsStep } from "../support/step-program.ts";
import { check } from "./check.ts";
import { depfile } from "./depfile.ts";
import { mark, supply } from "./mend.ts";

const steps: Record<string, (args: string[]) => void | Promise<void>> = {
  check,
  depfile,
  mark,
  supply,
  /** Makes every definition but the kept ones linkonce_odr, so that another module's definition wins over it. */
  demote([input, output, kept]) {
    const except = new Set(JSON.parse(readFileSync(kept!, "utf8")) as string[]);
    writeFileSync(
      output!,
      rewriteLinkage(readFileSync(input!), { linkage: "linkonce_odr", dropNamedMetadata: [], except }),
    );
  },
  linkonce([input, output, ...dropNamedMetadata]) {
    writeFileSync(output!, rewriteLinkage(readFileSync(input!), { linkage: "linkonce_odr", dropNamedMetadata }));
  },
};

const [name = "", ...args] = process.argv.slice(2);
await runAsStep(() => {
  if (!Object.hasOwn(steps, name))
    throw new Error(`unknown step '${name}'; expected one of: ${Object.keys(steps).join(", ")}`);
  return steps[name]!(args);
});
