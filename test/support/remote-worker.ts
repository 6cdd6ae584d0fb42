// A real Remote Execution server, started by the program that a variable names: `PROGRAM PORT DIR` serves gRPC on
// 127.0.0.1:PORT. Bazel's worker also has its HTTP cache on the next port. The benchmark uses this too.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const host = "127.0.0.1";

/** With the folders of its action results and its blobs. */
const servers = {
  bazel: { variable: "CLCFORGE_REMOTE_WORKER", ac: "cas/ac", cas: "cas/cas" },
  buildbox: { variable: "CLCFORGE_REMOTE_BUILDBOX", ac: "actioncache/objects", cas: "cas/objects" },
};
export type ServerName = keyof typeof servers;

/** The port that it could listen on, or 0. */
async function tryPort(port: number): Promise<number> {
  const server = createServer().listen(port, host);
  try {
    await once(server, "listening");
    return (server.address() as AddressInfo).port;
  } catch {
    return 0;
  } finally {
    server.close();
  }
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, host);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

export class RemoteWorker {
  readonly grpc: string;
  /** Bazel's only. It keeps its entries in memory, apart from those of gRPC. */
  readonly http: string | undefined;
  readonly #folder = mkdtempSync(join(tmpdir(), "clcforge-worker-"));
  readonly #name: ServerName;
  readonly #port: number;
  #process: ChildProcess | undefined;

  private constructor(name: ServerName, port: number) {
    this.#name = name;
    this.#port = port;
    this.grpc = `grpc://${host}:${port}`;
    this.http = name === "bazel" ? `http://${host}:${port + 1}` : undefined;
  }

  /** With empty caches, on free ports. */
  static async start(name: ServerName = "bazel"): Promise<RemoteWorker> {
    let port = 0;
    // Below the ports that the system gives to clients, so that none takes ours during a restart.
    while (!port || !(await tryPort(port + 1))) port = await tryPort(20_000 + Math.floor(Math.random() * 10_000));
    const worker = new RemoteWorker(name, port);
    await worker.resume();
    return worker;
  }

  get caches(): string[] {
    return this.http ? [this.grpc, this.http] : [this.grpc];
  }

  folderOf(kind: "ac" | "cas"): string {
    return join(this.#folder, servers[this.#name][kind]);
  }

  pathOf(kind: "ac" | "cas", hash: string): string {
    return join(this.folderOf(kind), hash.slice(0, 2), this.#name === "bazel" ? hash : hash.slice(2));
  }

  /** Starts it again after `kill`, on the same ports and folder. */
  async resume(): Promise<void> {
    const { variable } = servers[this.#name];
    const program = process.env[variable];
    if (!program) throw new Error(`${variable} is not set; docs/contributing/testing.md says what it names`);
    const logPath = join(this.#folder, "log");
    const log = openSync(logPath, "a");
    const child = spawn(program, [`${this.#port}`, this.#folder], { stdio: ["ignore", log, log], detached: true });
    closeSync(log);
    await once(child, "spawn");
    this.#process = child;
    while (!(await isListening(this.#port)) || (this.http && !(await isListening(this.#port + 1)))) {
      if (child.exitCode !== null || child.signalCode)
        throw new Error(`the worker ended:\n${readFileSync(logPath, "utf8")}`);
      await sleep(100);
    }
  }

  /** With no warning, and its running actions too. */
  async kill(): Promise<void> {
    const child = this.#process;
    if (!child || child.exitCode !== null || child.signalCode) return;
    process.kill(-child.pid!, "SIGKILL");
    await once(child, "exit");
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
