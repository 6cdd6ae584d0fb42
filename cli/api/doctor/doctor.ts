// Reports which targets can be built, and on request installs what the rest need.
import type { Workspace } from "../../builder/workspace.ts";
import { InputError } from "../../support/errors.ts";
import { shellLine } from "../../support/shell-quote.ts";
import { findHostCompiler, mpfrName } from "../../toolchain/host-compiler.ts";
import { needsRoot, refreshCommand, runInstaller } from "../../toolchain/install.ts";
import { listDevices } from "../../values/device/devices.ts";
import { validOptions } from "../option-schemas.ts";
import { type DoctorOptions, type DoctorReport, examine } from "./readiness.ts";

async function installAndExamine(options: DoctorOptions, workspace: Workspace): ReturnType<typeof examine> {
  const quietly = { ...options, onEvent: undefined };
  const run = async (command: readonly string[]): Promise<void> => {
    options.onEvent?.({ type: "note", message: `running ${shellLine(command)}` });
    await runInstaller(command, options.signal);
  };
  const refresh = refreshCommand(workspace.prober);
  if (refresh && !needsRoot(refresh)) await run(refresh);
  const { commands, unavailable } = (await examine(quietly)).report;
  if (commands.some(needsRoot) || (refresh && needsRoot(refresh) && unavailable.some((name) => name !== mpfrName))) {
    const lines = [refresh!, ...commands.filter(needsRoot)].map(shellLine).join(" && ");
    throw new InputError(
      `installing needs root, and there is no sudo; as root, run this, and then try again:\n  ${lines}`,
    );
  }
  for (const command of commands) await run(command);
  return examine(quietly);
}

export async function doctor(given: DoctorOptions = {}): Promise<DoctorReport> {
  const options = await validOptions("doctor", given);
  const first = await examine(options);
  const { report, workspace } =
    options.install && !first.complete ? await installAndExamine(options, first.workspace) : first;
  const compiler = await findHostCompiler(workspace.prober, report.toolchain?.clang);
  return { ...report, devices: "problem" in compiler ? [] : await listDevices(workspace.prober, compiler) };
}
