// The engine's events in the user's terms: real paths, and failures that name the step and the way out.
import { type Mounts, withRealPaths } from "../disk/mounts.ts";
import { ranOutOfSpace, temporaryTrouble } from "../disk/temporary.ts";
import { type Action, plainCommand } from "../engine/action.ts";
import type { EngineEvent } from "../engine/engine.ts";
import type { Journal } from "../engine/journal.ts";
import type { Outcome } from "../engine/runner.ts";
import { inheritedMemoryLimit } from "../support/memory-limit.ts";
import type { Limits } from "../support/run-program.ts";
import type { BuildEvent } from "./events.ts";

const outOfMemory =
  /out of memory|bad_alloc|allocation failed|cannot allocate memory|failed to map segment|MemoryError|fatal (process )?oom/i;

/** Drops a warning that the user can do nothing about: no LLVM has a code generator for SPIR, and opt says so from 22 on. */
export function withoutNoise(output: string): string {
  return output.replace(/^.*warning: failed to create target machine for 'spir(64)?-.*\n?/gim, "");
}

function failureOf(action: Action, { failure, output }: Outcome, { memory }: Limits): string {
  const where =
    action.subject === action.library ? `'${action.library}'` : `'${action.subject}' for '${action.library}'`;
  const lead = `${action.kind} of ${where} failed: ${action.tool.name}`;
  if (ranOutOfSpace(`${output} ${failure}`)) return `${lead} ${temporaryTrouble("it is full")}`;
  const limit = Math.min(memory || Infinity, inheritedMemoryLimit());
  if (limit === Infinity || !outOfMemory.test(output)) return `${lead} ${failure}`;
  const raise = limit === inheritedMemoryLimit() ? "raise the inherited limit (ulimit -v)" : "raise --memory-limit";
  const advice = [action.memoryAdvice ?? [], raise].flat().join(", or ");
  return `${lead} hit the memory limit of ${Math.round(limit / 2 ** 20)} MiB; ${advice}`;
}

export function publicEvent(event: EngineEvent, mounts: Mounts, journal: Journal, limits: Limits): BuildEvent {
  const real = (text: string): string => text && withRealPaths(mounts, text);
  const { outputs, kind, subject, library } = event.action;
  const action = { id: outputs[0], kind, subject: real(subject), library, estimate: journal.seconds(event.action) };
  if (event.type === "start") return { type: "started", action };
  if (event.type === "cached")
    return {
      type: "action",
      action,
      status: "cached",
      remote: event.shared || undefined,
      diagnostics: real(withoutNoise(event.diagnostics)),
    };
  const { outcome, reason } = event;
  return {
    type: "action",
    action,
    status: outcome.failure ? "failed" : "run",
    remote: outcome.stored && true,
    diagnostics: real(withoutNoise(outcome.output)),
    command: plainCommand(event.action).map(real),
    startedAt: outcome.startedAt,
    seconds: outcome.seconds,
    reason: reason && real(reason),
    failure: outcome.failure && real(failureOf(event.action, outcome, limits)),
  };
}
