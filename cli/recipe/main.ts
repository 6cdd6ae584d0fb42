// The program that cmake-compat/CMakeLists.txt asks what its variables mean. It prints the answer as JSON.
//   SOURCE NAME=VALUE...
import { runAsStep } from "../support/step-program.ts";
import { dropInSettings } from "./drop-in.ts";

const [source, ...definitions] = process.argv.slice(2) as [string, ...string[]];
const recipe = Object.fromEntries(definitions.map((each) => each.split(/=(.*)/s, 2) as [string, string]));

await runAsStep(async () => console.log(JSON.stringify(await dropInSettings(source, recipe))));
