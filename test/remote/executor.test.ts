import { status } from "@grpc/grpc-js";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { encode } from "../../cli/remote/messages.ts";
import { clcforge } from "../support/cli.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { project } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";
import { client, tryClient } from "./clients.ts";
import { serverContract } from "./contract.ts";
import { FakeServer, type Message, refuse } from "./fake-server.ts";

let hashes: string[];
beforeAll(async () => void ({ hashes } = await client(project(), ["--no-verify"])));

async function start() {
  const server = await FakeServer.start();
  return { server, args: ["--remote-executor", server.grpc, "--no-verify"] };
}

const allRemote = () => ({ hashes, warnings: [], remote: { remoteRuns: 4 } });

test("workers give the local library; objects stay on the server; a second client runs nothing", async () => {
  const { server, args } = await start();
  const platform = ["--remote-platform", "pool=llvm", "--remote-platform", "OSFamily=linux"];
  expect(await client(project(), [...args, ...platform, "--remote-toolchain", llvmPrefix])).toMatchObject(allRemote());
  expect(server.commands[0].platform.properties.map(({ name }: Message) => name)).toEqual(["OSFamily", "pool"]);
  const read = server.calls.flatMap(({ request }) => request.digests ?? []).map(({ hash }) => hash);
  expect(read.filter((hash) => server.blobs.get(hash)!.toString().startsWith("BC"))).toEqual(hashes);
  const sent = server.calls.flatMap(({ request }) => request.requests ?? []).map(({ digest }) => digest.hash);
  expect(sent).toEqual([...new Set(sent)]);
  // A process of its own can know nothing that the first client learnt.
  expect(await client(project(), args, {})).toMatchObject({ hashes, actions: { run: 0 } });
});

test("workers' results reach a cache on another server", async () => {
  const [{ args }, other] = [await start(), await FakeServer.start()];
  const cache = ["--remote-cache", other.http, "--no-verify"];
  expect(await client(project(), [...args, ...cache])).toMatchObject(allRemote());
  expect(await client(project(), cache)).toMatchObject({ hashes, actions: { run: 0 } });
});

test("a broken stream is attached again, and a forgotten operation is started again", async () => {
  const { server, args } = await start();
  const { Execute } = server.handlers;
  server.handlers.Execute = async (requests, send) => {
    const call = server.count("Execute");
    await Execute(requests, (operation) => {
      if (call === 1) server.operations.delete(operation.name);
      if (!operation.done) send(operation);
    }).catch(() => undefined);
    throw refuse(status.UNAVAILABLE);
  };
  expect(await client(project(), args)).toMatchObject(allRemote());
  expect([server.count("Execute"), server.count("WaitExecution")]).toEqual([5, 5]);
});

test("inputs that the server evicts are uploaded again, even those that only it had", async () => {
  const { server, args } = await start();
  server.before = (method) => {
    if (method === "Execute" && server.count(method) === 3) server.blobs.clear();
  };
  const result = await client(project(), args);
  expect(result).toMatchObject({ ...allRemote(), actions: { run: 6 } });
});

test("a reply writes nothing but the declared outputs", async () => {
  const { server, args } = await start();
  const outside = join(scratch(), "planted");
  server.tamper = (result) => {
    const digest = server.put(Buffer.from("planted"));
    result.outputFiles.push({ path: outside, digest }, { path: `${"../".repeat(9)}${outside}`, digest });
    if (server.commands.length === 4) result.outputFiles[0].digest.hash = `${"../".repeat(9)}${outside}`;
  };
  expect(await client(project(), args)).toMatchObject({
    hashes,
    warnings: [expect.stringContaining("lacks an output")],
  });
  expect(existsSync(outside)).toBe(false);
});

test("a failing executor is an error, unless --remote-fallback is given", async () => {
  const { server, args } = await start();
  for (const failing of ["GetCapabilities", "Execute"]) {
    server.before = (method) => {
      if (method === failing) throw refuse(method === "Execute" ? status.PERMISSION_DENIED : status.UNAVAILABLE, "no");
    };
    const { exitCode, stderr } = await tryClient(project(), args);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/the remote executor '.*' failed \(\w+: no\); --remote-fallback builds here instead$/);
    const result = await client(project(), [...args, "--remote-fallback"]);
    expect(result).toMatchObject({ hashes, warnings: [expect.stringContaining("building here")] });
  }
});

test("an interruption does not wait for the workers", async () => {
  const { server, args } = await start();
  const running = clcforge(["build", project(), "--llvm", llvmPrefix, ...args]);
  server.before = (method) => method === "Execute" && new Promise(() => running.kill("SIGINT"));
  expect((await running).exitCode).toBe(130);
});

test("more actions are in flight than there are local jobs", async () => {
  const { server, args } = await start();
  const names = ["c", "d", "e", "f", "g", "h"];
  const files = Object.fromEntries(names.map((name) => [`lib/${name}.cl`, `int ${name}(void) { return 1; }\n`]));
  let release: (value?: unknown) => void;
  const allArrived = new Promise((resolve) => (release = resolve));
  server.before = (method) => method === "Execute" && (server.count(method) < names.length ? allArrived : release());
  const folder = project({}, { ...files, "lib/SOURCES": names.map((name) => `${name}.cl\n`).join("") });
  expect((await client(folder, [...args, "-j", "1"])).remote.remoteRuns).toBe(names.length + 2);
});

test("a failure from the server's cache is run again", async () => {
  const { server, args } = await start();
  const { Execute } = server.handlers;
  const refusal = {
    cachedResult: true,
    result: { exitCode: 1, stderrRaw: Buffer.from("clcforge-worker: it has no clang\n") },
  };
  server.handlers.Execute = (requests, send) =>
    requests[0].skipCacheLookup
      ? Execute(requests, send)
      : send({ name: "old", done: true, response: { value: encode("ExecuteResponse", refusal) } });
  expect(await client(project(), args)).toMatchObject(allRemote());
});

serverContract(async () => {
  const { server } = await start();
  server.linksFrom = scratch();
  return server.grpc;
});
