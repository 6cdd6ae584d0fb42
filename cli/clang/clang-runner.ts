// The fast runner: precompiled headers, many sources a process, and a tuned allocator. Each action gets the bytes
// of its plain command; whatever fails or is in doubt here runs again the plain way.
import { dirname } from "node:path";
import type { FileView } from "../disk/file-view.ts";
import { realPathOf } from "../disk/mounts.ts";
import { type Action, plainCommand } from "../engine/action.ts";
import { type Outcome, PlainRunner, type RunContext, type Runner } from "../engine/runner.ts";
import { digestOf } from "../support/digest.ts";
import { allocator } from "./allocator.ts";
import { BatchMarks } from "./batch-marks.ts";
import { type Profile, profileOf } from "./compile-profile.ts";
import { type Member, runFrontend } from "./frontend-process.ts";
import { MarkingSources } from "./marking-sources.ts";
import { Mirror } from "./mirror.ts";
import { type Preamble, splitPreamble } from "./preamble.ts";
import { type KeptHeaders, type Precompiled, PrecompiledHeaders } from "./precompiled.ts";
import { hasTelltale, Texts } from "./telltales.ts";

interface BatchCandidate extends Member {
  /** Equal for compiles that one process may take; undefined for one that always runs alone. */
  readonly group: string | undefined;
  readonly flagsKey: string;
  readonly headerKey: string;
}

const batchLimit = 32;
/** Above this estimate a compile is likely to have a compound constant, and costs too much to do twice. */
const secondsWorthRisking = 0.1;

/**
 * A source that includes one file again and again, as the conversions do, compiles for far longer than its size says.
 * Several in one process would leave the other cores idle at the end.
 */
function isLong(source: Buffer): boolean {
  const includes = source.toString("latin1").match(/^#include .*/gm) ?? [];
  return includes.length - new Set(includes).size >= 3;
}

export class ClangRunner implements Runner {
  readonly #context: RunContext;
  readonly #view: FileView;
  readonly #plain: PlainRunner;
  readonly #headers: PrecompiledHeaders;
  readonly #candidates = new WeakMap<Action, BatchCandidate | undefined>();
  /** By a source's text: every library that compiles it would otherwise hold a copy. */
  readonly #preambles = new Map<string, Preamble | undefined>();
  readonly #headerUsers = new Map<string, number>();
  /** A header costs about two compiles to precompile. One that is kept will have more users. */
  readonly #usersToPrecompile: number;
  readonly #texts: Texts;
  readonly #marks: BatchMarks;
  readonly #marking: MarkingSources;
  readonly #idleSlots: { scratch: string; mirror?: Mirror }[] = [];
  // What one target's compiles teach holds for the others', so this is by source.
  readonly #loners = new Set<string>();
  readonly #plainOnly = new WeakSet<Action>();

  constructor(context: RunContext, view: FileView, kept?: KeptHeaders) {
    this.#context = context;
    this.#view = view;
    this.#plain = new PlainRunner(context);
    this.#texts = new Texts(context.staging, view);
    this.#marking = new MarkingSources(this.#texts);
    this.#marks = new BatchMarks(context);
    this.#headers = new PrecompiledHeaders(context, view, this.#texts, kept);
    this.#usersToPrecompile = kept ? 1 : 3;
  }

  grouping(action: Action): { group: string; limit: number } | undefined {
    const candidate = this.#candidate(action);
    if (!candidate?.group || this.#loners.has(candidate.profile.source)) return undefined;
    return { group: candidate.group, limit: batchLimit };
  }

  async run(actions: readonly Action[]): Promise<(Outcome | undefined)[]> {
    const first = this.#candidate(actions[0]!);
    const outcomes = first && (await this.#runFast(actions.map((action) => this.#candidate(action)!)));
    if (outcomes && (actions.length > 1 || outcomes[0])) return outcomes;
    const action = actions[0]!;
    return [
      await this.#plain.runOne(action, plainCommand(action), action.tool.usesToolchain && !first ? allocator : {}),
    ];
  }

  #candidate(action: Action): BatchCandidate | undefined {
    if (!this.#candidates.has(action)) {
      const profile = profileOf(action);
      const isFit = profile && !hasTelltale(profile.args.join("\n"));
      this.#candidates.set(action, isFit ? this.#newCandidate(action, profile) : undefined);
    }
    return this.#plainOnly.has(action) ? undefined : this.#candidates.get(action);
  }

  #newCandidate(action: Action, profile: Profile): BatchCandidate {
    const { staging } = this.#context;
    const preamble = this.#preambleOf(profile.source, profile.precompile);
    const flagsKey = digestOf(JSON.stringify([action.tool.fingerprint, profile.sharedArgs]));
    const headerKey = flagsKey + (preamble?.header ?? "");
    this.#headerUsers.set(headerKey, (this.#headerUsers.get(headerKey) ?? 0) + 1);
    const isRisky =
      (profile.ordersConstantUses && action.cost > secondsWorthRisking) ||
      this.#marking.has(profile.source, action.includes!.searchPath, profile.precompile);
    const canShare =
      !isRisky &&
      !isLong(this.#texts.bytes(profile.source)) &&
      profile.source.endsWith(".cl") &&
      Mirror.canHold(staging, this.#view, profile.source);
    const group = canShare ? `${headerKey}${profile.args.length}${profile.folder}` : undefined;
    return { action, profile, preamble, group, flagsKey, headerKey };
  }

  #preambleOf(source: string, headers: readonly string[]): Preamble | undefined {
    const text = this.#texts.bytes(source);
    const key = digestOf(text) + JSON.stringify(headers);
    if (!this.#preambles.has(key)) this.#preambles.set(key, splitPreamble(text, headers));
    return this.#preambles.get(key);
  }

  async #runFast(compiles: readonly BatchCandidate[]): Promise<(Outcome | undefined)[]> {
    const { action, profile, preamble, headerKey } = compiles[0]!;
    const isShared = preamble && this.#headerUsers.get(headerKey)! >= this.#usersToPrecompile;
    const precompiled = isShared ? await this.#headers.for(headerKey, action, profile, preamble.header) : undefined;
    const outcomes =
      precompiled || compiles.length > 1
        ? await this.#runShared(compiles, precompiled)
        : [await this.#runDirect(action)];
    if (precompiled && outcomes.some(Boolean)) this.#headers.keep(headerKey, precompiled);
    return outcomes.map((outcome, index) => {
      const { action, profile } = compiles[index]!;
      if (!outcome || ![profile.source, ...outcome.included!].some((path) => this.#texts.hasTelltale(path)))
        return outcome;
      this.#plainOnly.add(action);
      return undefined;
    });
  }

  /** The plain command without the driver. */
  async #runDirect(action: Action): Promise<Outcome | undefined> {
    const outcome = await this.#plain.runOne(action, [...action.tool.command, ...action.resolvedArgs!], allocator);
    return outcome.failure || !outcome.included ? undefined : outcome;
  }

  async #runShared(compiles: readonly BatchCandidate[], precompiled?: Precompiled): Promise<(Outcome | undefined)[]> {
    const { staging } = this.#context;
    const slot = this.#idleSlots.pop() ?? { scratch: staging.scratch() };
    const mirror = compiles.length > 1 ? (slot.mirror ??= new Mirror(staging, this.#view)) : undefined;
    const { scratch } = slot;
    const outcomes = await runFrontend(this.#context, { compiles, precompiled, mirror, scratch, env: allocator });
    this.#idleSlots.push(slot);
    const read = new Set(outcomes?.flatMap((outcome) => outcome?.included ?? []));
    for (const { profile } of compiles) read.add(profile.source);
    const sought = [...compiles[0]!.action.includes!.searchPath, ...read];
    const isInDoubt = !outcomes || this.#knowsByTwoFolders(read) || sought.some((path) => mirror?.climbsOut(path));
    const unmarked = isInDoubt ? [] : await this.#marks.areUnmarked(compiles, compiles[0]!.flagsKey);
    return compiles.map(({ action, profile }, index) => {
      if (outcomes && !outcomes[index]) this.#plainOnly.add(action);
      if (!unmarked[index]) this.#loners.add(profile.source);
      return unmarked[index] ? outcomes![index] : undefined;
    });
  }

  /** clang may seek a linked file's own includes in the folder in which the process first met it. */
  #knowsByTwoFolders(paths: Iterable<string>): boolean {
    const folders = new Map<string, string>();
    for (const path of paths) {
      const real = realPathOf(this.#context.staging.mounts, path);
      if (real === undefined) continue;
      const [file, folder] = [this.#view.identity(real), this.#view.identity(dirname(real))];
      if ((folders.get(file) ?? folder) !== folder) return true;
      folders.set(file, folder);
    }
    return false;
  }
}
