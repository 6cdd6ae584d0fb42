// What every reporter says, whatever else it draws.
import type { BuildEvent } from "../index.ts";
import { shellLine } from "../support/shell-quote.ts";

export class Messages {
  /** A warning in a shared source comes once for every target. */
  readonly #shown = new Set<string>();

  /** The lines for an event, or nothing. A failure's diagnostic comes first. */
  for(event: BuildEvent, verbose = false): string {
    if ("message" in event) return `clcforge: ${event.type === "warning" ? "warning: " : ""}${event.message}\n`;
    if (event.type !== "action") return "";
    const { diagnostics, failure, command } = event;
    const text = diagnostics && !this.#shown.has(diagnostics) ? diagnostics.replace(/\n?$/, "\n") : "";
    this.#shown.add(diagnostics);
    return text + (failure ? `clcforge: ${failure}\n` : "") + (verbose && command ? `${shellLine(command)}\n` : "");
  }
}
