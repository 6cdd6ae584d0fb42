// What each action of one tree last depended on, and how long it took. It explains and schedules; it never decides a hit.
import { basename } from "node:path";
import type { Store } from "../store/store.ts";
import { type Digest, digestOf } from "../support/digest.ts";
import type { ActionCache, Hit } from "./action-cache.ts";
import type { Action, Graph } from "./action.ts";
import { difference, type Facts, wordChanges } from "./key.ts";

interface JournalEntry {
  readonly facts: Facts;
  readonly headers?: Hit["headers"];
  readonly seconds?: number;
  /** Under which name the table of command lines has its flags. */
  readonly flags?: string;
}

/** An action's words but for its own files, which its facts cover: as planned, and as the tool resolves them. */
type JournalFlags = readonly [readonly string[], readonly string[]];

function flagsOf({ args, resolvedArgs = [], inputs, outputs, includes, subject }: Action): JournalFlags {
  const files = new Set([...inputs, ...outputs, includes?.depfile, basename(subject)]);
  const kept = (words: readonly string[]): string[] => words.filter((word) => !files.has(word.replace(/^@/, "")));
  return [kept(args), kept(resolvedArgs)];
}

function shortened(facts: Facts): Facts {
  return Object.fromEntries(Object.entries(facts).map(([name, value]) => [name, value.slice(0, 12)]));
}

export class Journal {
  readonly #store: Store;
  readonly #key: Digest;
  readonly #entries: Record<string, JournalEntry>;
  /** Thousands of actions share a few command lines. */
  readonly #flags: Record<string, JournalFlags>;

  constructor(store: Store, key: Digest) {
    this.#store = store;
    this.#key = key;
    this.#entries = store.readRecord<Record<string, JournalEntry>>(key) ?? {};
    this.#flags = store.readRecord<Record<string, JournalFlags>>(this.#flagsKey) ?? {};
  }

  seconds(action: Action): number {
    return this.#entries[action.outputs[0]]?.seconds ?? action.cost;
  }

  note(action: Action, facts: Facts, headers: Hit["headers"], seconds?: number): void {
    const [id] = action.outputs;
    const words = flagsOf(action);
    const flags = digestOf(JSON.stringify(words)).slice(0, 12);
    this.#flags[flags] ??= words;
    this.#entries[id] = { facts: shortened(facts), headers, flags, seconds: seconds ?? this.#entries[id]?.seconds };
  }

  /** Why an action with these facts has no result in the cache. */
  explain(action: Action, facts: Facts, cache: ActionCache, graph: Graph): string {
    const entry = this.#entries[action.outputs[0]];
    if (!entry) return "it has not been built from this tree before";
    const [then, flags] = [this.#flags[entry.flags ?? ""], flagsOf(action)];
    const ofFlags = then && (wordChanges(then[0], flags[0]) ?? wordChanges(then[1], flags[1]));
    const change = difference(entry.facts, shortened(facts), graph, ofFlags);
    if (change) return change;
    const before = entry.headers && cache.headerFactsThen(entry.headers[1]);
    if (!before) return "its result is not in the cache";
    const now = cache.headerFactsNow(entry.headers[0]);
    return now ? (difference(before, now, graph) ?? "its result is not in the cache") : "one of its headers is gone";
  }

  save(): void {
    this.#store.writeRecord(this.#key, this.#entries);
    const used = new Set(Object.values(this.#entries).map(({ flags }) => flags));
    this.#store.writeRecord(
      this.#flagsKey,
      Object.fromEntries(Object.entries(this.#flags).filter(([name]) => used.has(name))),
    );
  }

  get #flagsKey(): Digest {
    return digestOf(`flags ${this.#key}`);
  }
}
