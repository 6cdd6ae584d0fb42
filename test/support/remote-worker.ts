// Bazel's Remote Execution API worker, started by the program that CLCFORGE_REMOTE_WORKER names: `PROGRAM PORT DIR`
// serves gRPC on 127.0.0.1:PORT and the HTTP cache on the next port. The benchmark uses this too.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, closeSync, readFileSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const host = "127.0.0.1";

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
  /** Keeps its entries in memory, apart from those of gRPC. */
  readonly http: string;
  /** Blobs lie under `cas/cas`, and action results under `cas/ac`. */
  readonly folder = mkdtempSync(join(tmpdir(), "clcforge-worker-"));
  readonly #port: number;
  #process: ChildProcess | undefined;

  private constructor(port: number) {
    this.#port = port;
    this.grpc = `grpc://${host}:${port}`;
    this.http = `http://${host}:${port + 1}`;
  }

  /** With empty caches, on free ports. */
  static async start(): Promise<RemoteWorker> {
    let port = 0;
    // Below the ports that the system gives to clients, so that none takes ours during a restart.
    while (!port || !(await tryPort(port + 1))) port = await tryPort(20_000 + Math.floor(Math.random() * 10_000));
    const worker = new RemoteWorker(port);
    await worker.resume();
    return worker;
  }

  /** Starts it again after `kill`, on the same ports and folder. */
  async resume(): Promise<void> {
    const program = process.env.CLCFORGE_REMOTE_WORKER;
    if (!program) throw new Error("CLCFORGE_REMOTE_WORKER is not set; docs/testing.md says what it names");
    const logPath = join(this.folder, "log");
    const log = openSync(logPath, "a");
    const child = spawn(program, [`${this.#port}`, this.folder], { stdio: ["ignore", log, log], detached: true });
    closeSync(log);
    await once(child, "spawn");
    this.#process = child;
    while (!(await isListening(this.#port)) || !(await isListening(this.#port + 1))) {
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
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
