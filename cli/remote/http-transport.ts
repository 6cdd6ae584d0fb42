// Bazel's HTTP cache protocol: GET and PUT of /ac/HASH and /cas/HASH.
import * as http from "node:http";
import * as https from "node:https";
import pLimit from "p-limit";
import { errorCode, errorMessage } from "../support/errors.ts";
import { type ActionResult, type BlobId, decode, encode } from "./messages.ts";
import { firstContact, millisecondsFor, type Patience, RemoteError, withRetries } from "./retry.ts";
import type { Access } from "./settings.ts";
import type { Transport } from "./transport.ts";

interface HttpRequest {
  readonly method: "GET" | "HEAD" | "PUT";
  readonly path: string;
  readonly body?: Buffer;
  /** The most bytes that a good reply has. */
  readonly expected?: number;
}

const connections = 32;
const largestResult = 1 << 20;

export class HttpTransport implements Transport {
  readonly wantsActions = false;
  readonly takesResults = true;
  readonly #base: string;
  readonly #access: Access;
  readonly #patience: Patience;
  readonly #protocol: typeof http | typeof https;
  readonly #agent: http.Agent;
  /** Queued here rather than in the agent, so that a deadline starts with its request. */
  readonly #inTurn = pLimit(connections);
  #answersHead = true;

  constructor(url: URL, access: Access, patience: Patience) {
    this.#base = url.href.replace(/\/$/, "");
    this.#access = access;
    this.#patience = patience;
    this.#protocol = url.protocol === "https:" ? https : http;
    this.#agent = new this.#protocol.Agent({ keepAlive: true, ...access.tls });
  }

  async connect(): Promise<void> {
    await this.#send({ method: "GET", path: `ac/${"0".repeat(64)}` }, firstContact(this.#patience));
  }

  async getResult({ hash }: BlobId): Promise<ActionResult | undefined> {
    const body = await this.#send({ method: "GET", path: `ac/${hash}`, expected: largestResult });
    try {
      return body && decode("ActionResult", body);
    } catch {
      // A damaged entry is one that names no output.
      return { outputFiles: [] };
    }
  }

  putResult({ hash }: BlobId, result: ActionResult): Promise<void> {
    return this.#put(`ac/${hash}`, encode("ActionResult", result));
  }

  async has({ hash }: BlobId): Promise<boolean> {
    try {
      return this.#answersHead && (await this.#send({ method: "HEAD", path: `cas/${hash}` })) !== undefined;
    } catch {
      // HEAD is no part of the protocol. If the server is down, the PUT will say so.
      return (this.#answersHead = false);
    }
  }

  read({ hash, sizeBytes }: BlobId): Promise<Buffer | undefined> {
    return this.#send({ method: "GET", path: `cas/${hash}`, expected: sizeBytes });
  }

  write({ hash }: BlobId, data: Buffer): Promise<void> {
    return this.#put(`cas/${hash}`, data);
  }

  close(): void {
    this.#agent.destroy();
  }

  async #put(path: string, body: Buffer): Promise<void> {
    if (!(await this.#send({ method: "PUT", path, body }))) throw new RemoteError("HTTP 404 for an upload");
  }

  /** Undefined for a miss. */
  #send(request: HttpRequest, patience = this.#patience): Promise<Buffer | undefined> {
    return this.#inTurn(() => withRetries(patience, () => this.#attempt(request, patience)));
  }

  #attempt({ method, path, body, expected = 0 }: HttpRequest, patience: Patience): Promise<Buffer | undefined> {
    const options = { method, agent: this.#agent, headers: this.#access.headers, signal: patience.signal };
    const request = this.#protocol.request(`${this.#base}/${path}`, options);
    const timer = setTimeout(
      () => request.destroy(new RemoteError("no answer in time", { transient: true })),
      millisecondsFor(patience, body?.length ?? (path.startsWith("cas") ? expected : 0)),
    );
    return new Promise<http.IncomingMessage>((resolve, reject) => {
      request.on("response", resolve).on("error", reject).end(body);
    })
      .then((response) => readReply(response, method, expected))
      .catch((error: unknown) => {
        if (error instanceof RemoteError) throw error;
        // Errors of the socket have such codes; those of a certificate do not.
        throw new RemoteError(errorMessage(error) || `${errorCode(error)}`, {
          transient: /^E(?!RR_)/.test(errorCode(error) ?? ""),
        });
      })
      .finally(() => clearTimeout(timer));
  }
}

/** No redirect is followed, since the headers are for this server alone. */
async function readReply(
  response: http.IncomingMessage,
  method: HttpRequest["method"],
  expected: number,
): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) > Math.max(expected, largestResult)) break;
  }
  const status = response.statusCode!;
  // Bazel takes 204 for a miss too, for the sake of nginx with WebDAV, which also gives it for a file that PUT replaced.
  if (status === 404 || (status === 204 && method !== "PUT")) return undefined;
  if (status < 300) return Buffer.concat(chunks);
  throw new RemoteError(`HTTP ${status} ${http.STATUS_CODES[status] ?? ""}`, {
    transient: [408, 429, 500, 502, 503, 504].includes(status),
    delay: Number(response.headers["retry-after"]) * 1000 || 0,
  });
}
