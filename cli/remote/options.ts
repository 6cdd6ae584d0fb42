// What a caller can ask of a remote cache and executor (docs/guides/remote.md).

export interface RemoteOptions {
  /** `grpc://`, `grpcs://`, `http://` or `https://`. By default, the executor's. */
  readonly remoteCache?: string;
  /** `grpc://` or `grpcs://`. The path is the instance's name. */
  readonly remoteExecutor?: string;
  /** Take results from the remote cache, and add none. */
  readonly remoteReadOnly?: boolean;
  /** Build locally if the executor fails. */
  readonly remoteFallback?: boolean;
  /** How many actions are with the executor at once. */
  readonly remoteJobs?: number;
  /** Properties by which the executor chooses a worker. Some, such as `ISA`, may have several values. */
  readonly remotePlatform?: Readonly<Record<string, string | readonly string[]>>;
  /** Prefixes on the workers, with the tools in `bin/`. By default a tool lies where it does here. */
  readonly remoteToolchain?: readonly string[];
  /** A lasting folder on the workers, where each notes the tools that it has checked. By default, its temporary one. */
  readonly remoteStampDir?: string;
  /** A file of `Name: value` lines, sent with those in `CLCFORGE_REMOTE_HEADERS`. */
  readonly remoteHeaderFile?: string;
  /** PEM files: the authorities to trust, and this client's certificate and key. */
  readonly remoteCa?: string;
  readonly remoteCert?: string;
  readonly remoteKey?: string;
  /** Seconds for one request. A transfer gets more for its size. */
  readonly remoteTimeout?: number;
}
