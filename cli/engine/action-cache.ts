// Results by key. For an action with includes the key leads to header lists, and each list's state to a result.
import { type Digest, digestOf } from "../support/digest.ts";
import type { Store } from "../support/store.ts";
import type { Action } from "./action.ts";
import type { HeaderList, Headers } from "./headers.ts";
import { type Facts, keyOf } from "./key.ts";

export interface ActionResult {
  /** In the order of the action's outputs. */
  readonly outputs: readonly Digest[];
  readonly diagnostics: string;
}

export interface Hit {
  readonly result: ActionResult;
  /** The digest of its header list, and of that list's state. */
  readonly headers?: readonly [list: Digest, state: Digest];
}

const listsKept = 8;

export class ActionCache {
  readonly #store: Store;
  readonly #headers: Headers;
  /** By a list's digest, the digest of its state in this build. */
  readonly #states = new Map<Digest, Digest | undefined>();
  readonly #savedLists = new Set<Digest>();

  constructor(store: Store, headers: Headers) {
    this.#store = store;
    this.#headers = headers;
  }

  find(action: Action, key: Digest): Hit | undefined {
    if (!action.includes) {
      const result = this.#store.readRecord<ActionResult>(key);
      return result && { result };
    }
    for (const list of this.#store.readRecord<Digest[]>(key) ?? []) {
      if (!this.#states.has(list)) {
        const facts = this.headerFactsNow(list);
        this.#states.set(list, facts && keyOf(facts));
      }
      const state = this.#states.get(list);
      const result = state && this.#store.readRecord<ActionResult>(digestOf(key + list + state));
      if (result) return { result, headers: [list, state] };
    }
    return undefined;
  }

  save(key: Digest, result: ActionResult, list?: HeaderList): Hit {
    if (!list) {
      this.#store.writeRecord(key, result);
      return { result };
    }
    const text = JSON.stringify(list);
    const digest = digestOf(text);
    if (!this.#savedLists.has(digest)) {
      this.#savedLists.add(digest);
      this.#store.writeBlob(text, digest);
      // Kept as a blob only so that --explain can later name the header that changed.
      this.#states.set(digest, this.#store.writeBlob(JSON.stringify(this.#headers.stateOf(list)!.facts)));
    }
    const state = this.#states.get(digest)!;
    this.#store.writeRecord(digestOf(key + digest + state), result);
    const others = (this.#store.readRecord<Digest[]>(key) ?? []).filter((other) => other !== digest);
    this.#store.writeRecord(key, [digest, ...others].slice(0, listsKept));
    return { result, headers: [digest, state] };
  }

  headerFactsNow(list: Digest): Facts | undefined {
    const parsed = this.#readJson<HeaderList>(list);
    return parsed && this.#headers.stateOf(parsed)?.facts;
  }

  headerFactsThen(state: Digest): Facts | undefined {
    return this.#readJson<Facts>(state);
  }

  #readJson<T>(digest: Digest): T | undefined {
    const blob = this.#store.readBlob(digest);
    return blob && (JSON.parse(blob.toString()) as T);
  }
}
