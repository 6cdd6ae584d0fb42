// Stand-ins that behave as the source of each named server does (docs/guides/remote.md).
import { status } from "@grpc/grpc-js";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { encode } from "../../cli/remote/messages.ts";
import { project } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";
import { client, tryClient } from "./clients.ts";
import { FakeServer, type Message, parse, refuse } from "./fake-server.ts";

let hashes: string[];
beforeAll(async () => void ({ hashes } = await client(project(), ["--no-verify"])));

const executor = ({ grpc }: FakeServer) => ["--remote-executor", grpc, "--no-verify"];
const cache = (url: string) => ["--remote-cache", url, "--no-verify"];
const allRemote = () => ({ hashes, warnings: [], remote: { remoteRuns: 4 } });

describe.each([
  ["NativeLink's scheduler, which claims a content store and has none,", true],
  ["a scheduler that claims no content store", false],
])("%s", (_, claimsStore) => {
  async function start() {
    const [scheduler, store] = [await FakeServer.start(), await FakeServer.start()];
    scheduler.blobs = store.blobs;
    scheduler.before = (method) => {
      if (/Blobs|^Read|^Write/.test(method)) throw refuse(status.UNIMPLEMENTED);
    };
    if (!claimsStore)
      scheduler.handlers.GetCapabilities = (_, send) => send({ executionCapabilities: { execEnabled: true } });
    store.batchLimit = 1000;
    return { scheduler, store };
  }

  test("works with the store of the gRPC cache", async () => {
    const { scheduler, store } = await start();
    const args = [...executor(scheduler), ...cache(store.grpc)];
    expect(await client(project(), args)).toMatchObject(allRemote());
    expect(await client(project(), args)).toMatchObject({ hashes, actions: { run: 0 } });
  });

  test("is refused without one, and the error names the option", async () => {
    const { scheduler, store } = await start();
    for (const more of [[], cache(store.http)]) {
      expect(await tryClient(project(), [...executor(scheduler), ...more])).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(/no content store.*--remote-cache grpc/),
      });
    }
  });
});

describe("Buildbarn", () => {
  /** Only its workers write the action cache, and Execute never reads it. */
  async function start() {
    const server = await FakeServer.start();
    const { Execute } = server.handlers;
    server.handlers.GetCapabilities = (_, send) =>
      send({
        cacheCapabilities: { digestFunction: [1], actionCacheUpdateCapabilities: {} },
        executionCapabilities: { execEnabled: true },
      });
    server.handlers.UpdateActionResult = () => Promise.reject(refuse(status.PERMISSION_DENIED));
    server.handlers.Execute = (requests, send) =>
      Execute(requests, (operation) => {
        const { result } = operation.done ? parse("ExecuteResponse", operation.response.value) : { result: null };
        if (result?.exitCode === 0) server.results.set(requests[0].actionDigest.hash, encode("ActionResult", result));
        send(operation);
      });
    return server;
  }

  test("gives a second client what its workers filed, and is offered no result", async () => {
    const server = await start();
    expect(await client(project(), executor(server))).toMatchObject(allRemote());
    expect(await client(project(), executor(server))).toMatchObject({
      hashes,
      warnings: [],
      actions: { run: 0, cached: 4 },
      remote: { remoteHits: 4, remoteRuns: 0, bytesUploaded: 0 },
    });
    expect([server.count("Execute"), server.count("UpdateActionResult")]).toEqual([4, 0]);

    server.blobs.delete(hashes[0]);
    expect(await client(project(), executor(server))).toMatchObject({
      hashes,
      remote: { remoteHits: 3, remoteRuns: 1 },
    });
    expect(server.calls.findLast(({ method }) => method === "Execute")!.request.skipCacheLookup).toBe(true);
  });

  test("as a cache alone is sent nothing, and one warning says why", async () => {
    const server = await start();
    const { warnings } = await client(project(), cache(server.grpc));
    expect(warnings).toEqual([expect.stringContaining("takes no results from this client")]);
    expect(server.blobs.size + server.count("UpdateActionResult")).toBe(0);
  });

  test("executes although its action cache cannot be read", async () => {
    const server = await start();
    server.handlers.GetActionResult = () => Promise.reject(refuse(status.PERMISSION_DENIED));
    expect(await client(project(), executor(server))).toMatchObject({ hashes, remote: { remoteRuns: 4 } });
  });

  test("is not asked again for a platform that no worker has", async () => {
    const server = await start();
    server.handlers.Execute = () => Promise.reject(refuse(status.FAILED_PRECONDITION, "No workers exist"));
    expect(await tryClient(project(), [...executor(server), "--remote-platform", "pool=typo"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("FAILED_PRECONDITION: No workers exist"),
    });
    const asked = server.calls.flatMap(({ method, request }) =>
      method === "Execute" ? request.actionDigest.hash : [],
    );
    expect(asked).toEqual([...new Set(asked)]);
  });

  test("is asked again for an input that it missed, and that another client has sent since", async () => {
    const server = await start();
    const { Execute } = server.handlers;
    const value = encode("PreconditionFailure", { violations: [{ type: "MISSING" }] });
    const details = [{ typeUrl: "type.googleapis.com/google.rpc.PreconditionFailure", value }];
    const response = { value: encode("ExecuteResponse", { status: { code: status.FAILED_PRECONDITION, details } }) };
    server.handlers.Execute = (requests, send) =>
      server.count("Execute") === 3 ? send({ name: "lost", done: true, response }) : Execute(requests, send);
    expect(await client(project(), executor(server))).toMatchObject(allRemote());
    expect(server.count("Execute")).toBe(5);
  });

  test("with a new TMPDIR for each action keeps the stamps in the folder that is named", async () => {
    const server = await start();
    const [temporaries, folder] = [[] as string[], join(scratch(), "lasting $HOME/stamps")];
    server.temporary = () => temporaries[temporaries.push(scratch()) - 1]!;
    const args = [...executor(server), "--remote-stamp-dir", folder];
    const stamps = () => readdirSync(folder).map((name) => statSync(join(folder, name)).ino);
    expect(await client(project(), args)).toMatchObject(allRemote());
    const first = stamps();
    expect(first).toHaveLength(3);
    // A worker that hashes a tool writes its stamp anew.
    expect(
      (await client(project({}, { "include/lib.h": "#define STEP 5\n" }), args)).remote.remoteRuns,
    ).toBeGreaterThan(2);
    expect(stamps()).toEqual(first);
    expect(temporaries.flatMap((each) => readdirSync(each))).toEqual([]);
    expect(await tryClient(project(), [...args, "--remote-stamp-dir", "stamps"])).toMatchObject({ exitCode: 2 });
  });
});

test("every value of a platform property is sent, in order and once", async () => {
  const server = await FakeServer.start();
  const given = ["ISA=x86-avx2", "constructor=a", "OSFamily=linux", "ISA=x86-64", "ISA=x86-avx2"];
  await client(project(), [...executor(server), ...given.flatMap((pair) => ["--remote-platform", pair])]);
  const { actionDigest } = server.calls.find(({ method }) => method === "Execute")!.request;
  for (const { platform } of [server.commands[0], parse("Action", server.blobs.get(actionDigest.hash)!)]) {
    const sent = platform.properties.map(({ name, value }: Message) => `${name}=${value}`);
    expect(sent).toEqual(["ISA=x86-64", "ISA=x86-avx2", "OSFamily=linux", "constructor=a"]);
  }
});

test("204 from nginx is a miss, but for an upload", async () => {
  const server = await FakeServer.start();
  server.beforeHttp = (method, isPresent) => (method !== "PUT" && !isPresent ? 204 : undefined);
  const args = cache(server.http);
  expect(await client(project(), args)).toMatchObject({ hashes, warnings: [] });
  expect(await client(project(), args)).toMatchObject({ hashes, warnings: [], actions: { run: 0 } });
  server.blobs.delete(hashes[0]);
  const { outputs, warnings } = await client(project(), args);
  expect(warnings).toEqual([]);
  expect(server.blobs.get(hashes[0])).toEqual(readFileSync(outputs[0].path));
});

describe("bazel-remote and BuildBuddy hide a result once a blob of it is evicted", () => {
  const withHeader = (name: string) => ({
    "include/lib.h": `#include "${name}.h"\n`,
    [`include/${name}.h`]: "#define STEP 3\n",
  });

  test.each([
    ["another state of its headers", [{}, { "include/lib.h": "#define STEP 2\n" }], /^output/],
    ["another list of headers", [{}, withHeader("a")], /^output/],
    [
      "the list after two that are evicted too",
      [withHeader("a"), {}, { ...withHeader("b"), "include/b.h": "#define STEP 4\n" }],
      /./,
    ],
  ])("and a compile still finds its result for %s", async (_, variants, evicted) => {
    const server = await FakeServer.start();
    const { GetActionResult } = server.handlers;
    server.handlers.GetActionResult = (requests, send) =>
      GetActionResult(requests, (result) => {
        if (!result.outputFiles.every(({ digest }: Message) => server.blobs.has(digest.hash)))
          throw refuse(status.NOT_FOUND);
        send(result);
      });
    const build = (files: object) => client(project({}, { ...files, "lib/SOURCES": "a.cl\n" }), cache(server.grpc));
    for (const files of variants.slice(0, -1)) await build(files);
    const earlier = [...server.results.values()].flatMap((bytes) => parse("ActionResult", bytes).outputFiles);
    const last = await build(variants.at(-1)!);
    for (const { path, digest } of earlier) if (evicted.test(path)) server.blobs.delete(digest.hash);
    expect(await build(variants.at(-1)!)).toMatchObject({ hashes: last.hashes, actions: { run: 0 } });
  });
});
