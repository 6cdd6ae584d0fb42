// Finds the devices of this machine, with a small program that asks their drivers (harness/device/list.c).
import { join } from "node:path";
import { inTemporaryFolder } from "../../disk/temporary.ts";
import { InputError } from "../../support/errors.ts";
import type { Exit } from "../../support/run-program.ts";
import type { HostCompiler } from "../../toolchain/host-compiler.ts";
import type { Prober } from "../../toolchain/probe.ts";
import { harnessFolder } from "../harness.ts";
import type { Route, RouteName } from "./route.ts";
import { routes } from "./routes.ts";

export interface Device {
  /** What `--on` and `--device` call it. */
  readonly on: RouteName;
  readonly number: number;
  /** With its driver. */
  readonly name: string;
}

/** A tool inherits few variables, and a driver needs its own. */
export function driverEnvironment({ variables }: Route): Record<string, string> {
  const passed = Object.entries(process.env).filter(
    ([name]) => variables.test(name) || name === "CLCFORGE_DEVICE_SECONDS",
  );
  return Object.fromEntries(passed.sort()) as Record<string, string>;
}

/** The exit status of harness/device/driver.c when it has listed the devices to choose from. */
const noSuchDevice = 3;

type List = (route: Route, ...wanted: string[]) => Promise<Exit>;

function withList<T>(prober: Prober, { tool }: HostCompiler, work: (list: List) => Promise<T>): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const program = join(folder, "list");
    const sources = ["list", "driver", ...Object.keys(routes), "../job", "../inputs"].map((name) =>
      join(harnessFolder, `device/${name}.c`),
    );
    const { failure, output } = await prober.run({ command: [...tool.command, ...sources, "-ldl", "-o", program] });
    if (failure) throw new InputError(`cannot look for devices: clang ${failure}\n${output}`);
    return work((route, ...wanted) =>
      prober.run({ command: [program, route.name, ...wanted], env: driverEnvironment(route) }),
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
export async function findDevice(prober: Prober, compiler: HostCompiler, route: Route, wanted = ""): Promise<Device> {
  const exit = await withList(prober, compiler, (list) => list(route, wanted));
  const [device] = devicesIn(exit, route);
  if (device) return device;
  const complaint = exit.output.trim() || `${route.name}: the driver's check ${exit.failure}`;
  throw new InputError(exit.status === noSuchDevice ? complaint : `${complaint}; ${route.advice}`);
}
