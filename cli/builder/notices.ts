// What a command tells its user besides its result, and the one place that decides whether a finding stops it.
import { acceptOptions, acceptor } from "../checks/acceptance.ts";
import { InputError } from "../support/errors.ts";
import type { FindingName } from "../support/finding-names.ts";
import type { PlanningOptions } from "./options.ts";

/** A message about one or more findings. */
export interface Concern {
  readonly names: readonly FindingName[];
  readonly message: string;
}

export class Notices {
  readonly #options: Pick<PlanningOptions, "strict" | "onEvent">;
  readonly #accepted: Set<string>;
  readonly #said = new Set<string>();
  /** Errors wait for `raise`, so that the user sees them all at once, and a warning can come from any callback. */
  #errors: Concern[] = [];

  constructor(options: Pick<PlanningOptions, "strict" | "accept" | "onEvent">) {
    this.#options = options;
    this.#accepted = new Set(options.accept);
  }

  /** The names that the options and the descriptions accept. */
  get accepted(): string[] {
    return [...this.#accepted].sort();
  }

  accept(names: readonly string[]): void {
    for (const name of names) this.#accepted.add(name);
  }

  readonly note = (message: string): void => this.#say("note", message);

  readonly warn = (name: FindingName, message: string): void => this.warnOf({ names: [name], message });

  /** Under `--strict` it is an error. */
  warnOf(concern: Concern): void {
    if (this.#options.strict || this.#openNames(concern).length === 0) this.refuse(concern);
    else this.#say("warning", concern.message);
  }

  /** It is an error, unless the user has accepted it. */
  refuse(concern: Concern): void {
    const names = this.#openNames(concern);
    if (names.length === 0) this.note(`accepted: ${concern.message}`);
    else this.#errors.push({ names, message: concern.message });
  }

  /** Throws the errors so far. `outcome` says what they have prevented. */
  raise(outcome?: string): void {
    if (this.#errors.length === 0) return;
    const messages = new Set(this.#errors.map(({ message }) => `error: ${message}`));
    const options = acceptOptions(this.#errors.flatMap(({ names }) => names));
    this.#errors = [];
    throw new InputError(
      [...messages, `${outcome ? `${outcome}. ` : ""}To go on all the same, pass ${options}`].join("\n"),
    );
  }

  #openNames({ names }: Concern): FindingName[] {
    const isAccepted = acceptor(this.accepted);
    return names.filter((name) => !isAccepted(name));
  }

  #say(type: "note" | "warning", message: string): void {
    if (!this.#said.has(message)) this.#options.onEvent?.({ type, message });
    this.#said.add(message);
  }
}
