// Finds the devices of this machine, with a small program that asks their drivers (harness/device/list.c).
import { join } from "node:path";
import { statOrNothing } from "../../disk/stamp.ts";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { digestOf } from "../../support/digest.ts";
import { InputError } from "../../support/errors.ts";
import { type Exit, inheritedEnvironment } from "../../support/run-program.ts";
import type { HostCompiler } from "../../toolchain/host-compiler.ts";
import type { Prober } from "../../toolchain/probe.ts";
import { harnessFolder } from "../harness.ts";
import { driverSources } from "./compiling.ts";
import type { Route, RouteName } from "./route.ts";
import { routes } from "./routes.ts";

export interface Device {
  /** What `--on` and `--device` call it. */
  readonly on: RouteName;
  readonly number: number;
  /** With its driver. */
  readonly name: string;
}

export interface FoundDevice extends Device {
  /** It changes with anything that could change the driver's results. */
  readonly identity: string;
}

/** These differ from one shell or one run to the next, and mean nothing to a driver. */
const noise =
  /^(_|PWD|OLDPWD|SHLVL|TMPDIR|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|(TERM|SSH_|TMUX|npm_|VITEST|GITHUB_|RUNNER_|CI_).*|CLCFORGE_(?!DEVICE_).*)$/;

/** Any variable may be a driver's own, so a driver gets them all. Paths of the usual ones are made absolute. */
export function driverEnvironment(): Record<string, string> {
  return { ...(process.env as Record<string, string>), ...inheritedEnvironment() };
}

/** Of the files that the driver has loaded, and of the variables that it may have read. */
function identityOf({ output }: Exit): string {
  const files = Array.from(output.matchAll(/^file\t(.*)$/gm), ([, path]) => {
    const stats = statOrNothing(path!);
    return [path, String(stats?.size), String(stats?.mtimeMs), String(stats?.ino)];
  });
  const variables = Object.entries(process.env).filter(([name]) => !noise.test(name));
  return digestOf(JSON.stringify([files.sort(), variables.sort()]));
}

/** The exit status of harness/device/driver.c when it has listed the devices to choose from. */
const noSuchDevice = 3;

type List = (route: Route, ...wanted: string[]) => Promise<Exit>;

function withList<T>(prober: Prober, { tool }: HostCompiler, work: (list: List) => Promise<T>): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const program = join(folder, "list");
    const sources = ["device/list", ...driverSources].map((name) => join(harnessFolder, `${name}.c`));
    const { failure, output } = await prober.run({ command: [...tool.command, ...sources, "-ldl", "-o", program] });
    if (failure) throw new InputError(`cannot look for devices: clang ${failure}\n${output}`);
    return work((route, ...wanted) =>
      prober.run({ command: [program, route.name, ...wanted], env: driverEnvironment() }),
    );
  });
}

function devicesIn({ output }: Exit, { name: on }: Route): Device[] {
  return Array.from(output.matchAll(new RegExp(`^${on}\t(\\d+)\t(.*)$`, "gm")), ([, number, name]) => ({
    on,
    number: Number(number),
    name: name!,
  }));
}

export function listDevices(prober: Prober, compiler: HostCompiler): Promise<Device[]> {
  return withList(prober, compiler, async (list) =>
    (await Promise.all(Object.values(routes).map(async (route) => devicesIn(await list(route), route)))).flat(),
  );
}

/** `wanted` is a number or a part of a name. */
export async function findDevice(
  prober: Prober,
  compiler: HostCompiler,
  route: Route,
  wanted = "",
): Promise<FoundDevice> {
  const exit = await withList(prober, compiler, (list) => list(route, wanted));
  const [device] = devicesIn(exit, route);
  if (device) return { ...device, identity: identityOf(exit) };
  const complaint = exit.output.trim() || `${route.name}: the driver's check ${exit.failure}`;
  throw new InputError(exit.status === noSuchDevice ? complaint : `${complaint}; ${route.advice}`);
}
