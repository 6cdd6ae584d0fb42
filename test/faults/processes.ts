// The processes of a build that a test started.
import { readdirSync, readFileSync } from "node:fs";

function statusOf(pid: number) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return { isRunning: state !== "Z", parent: Number(parent) };
  } catch {
    return undefined;
  }
}

export const isRunning = (pid: number) => statusOf(pid)?.isRunning ?? false;

export const childrenOf = (pid: number) =>
  readdirSync("/proc")
    .map(Number)
    .filter((other) => other && statusOf(other)?.parent === pid && isRunning(other));

/** Whether there was a process to kill. */
export function kill(pid: number) {
  try {
    return isRunning(pid) && process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}
