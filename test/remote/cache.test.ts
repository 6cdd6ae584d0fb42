import { status } from "@grpc/grpc-js";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { repository } from "../support/cli.ts";
import { llvmTool } from "../support/llvm.ts";
import { project } from "../support/project.ts";
import { scratch, writeFiles } from "../support/scratch.ts";
import { client, tryClient } from "./clients.ts";
import { FakeServer, refuse } from "./fake-server.ts";

describe.each(["grpc", "http"] as const)("a cache over %s", (protocol) => {
  async function start() {
    const server = await FakeServer.start();
    return { server, args: ["--remote-cache", `${server[protocol]}/team/a`] };
  }

  test("gives a second checkout every result, and only the bytes that it needs", async () => {
    const { server, args } = await start();
    const first = await client(project(), args);
    const second = await client(project(), args);
    expect(second.actions).toEqual({ run: 0, cached: first.actions.run });
    expect(second.remote).toMatchObject({ localHits: 0, remoteHits: first.actions.run, bytesUploaded: 0 });
    expect(second.hashes).toEqual(first.hashes);
    expect(second.remote.bytesDownloaded).toBeGreaterThan(0);
    expect(second.remote.bytesDownloaded).toBeLessThan(first.remote.bytesUploaded / 2);
    expect([...first.warnings, ...second.warnings]).toEqual([]);
    for (const { request } of server.calls) expect(JSON.stringify(request)).toContain("team/a");
  });

  test("builds an evicted blob and a corrupt one again, and mends the cache", async () => {
    const { server, args } = await start();
    const { hashes } = await client(project(), args);
    const good = server.blobs.get(hashes[0])!;
    server.blobs.delete(hashes[0]);
    expect(await client(project(), args)).toMatchObject({ hashes, warnings: [] });
    expect(server.blobs.get(hashes[0])).toEqual(good);
    server.blobs.set(hashes[0], Buffer.from(good).fill(7, 40, 41));
    const result = await client(project(), args);
    expect(result.warnings).toEqual([expect.stringContaining("damaged data")]);
    expect(readFileSync(result.outputs[0].path)).toEqual(good);
    expect(server.blobs.get(hashes[0])).toEqual(good);
  });

  test("costs one warning when it fails, which repeats no token", async () => {
    const { server, args } = await start();
    const token = "s3cr3t-t0ken";
    server.before = (method) => {
      if (method !== "GetCapabilities") throw refuse(status.UNAUTHENTICATED, `bad token ${token}`);
    };
    server.beforeHttp = () => (server.calls.length > 1 ? 503 : undefined);
    const file = join(scratch({ headers: "# ours\nX-Team: compilers\n" }), "headers");
    const env = { CLCFORGE_REMOTE_HEADERS: `Authorization: Bearer ${token}` };
    const result = await client(project(), [...args, "--remote-header-file", file, "-v"], env);
    expect(result.warnings).toEqual([expect.stringMatching(/remote cache .* failed \((UNAUTHENTICATED|HTTP 503)/)]);
    expect(server.calls[0]!.headers).toMatchObject({ authorization: `Bearer ${token}`, "x-team": "compilers" });
    const written = [result.cache, result.out].flatMap((folder) =>
      readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")),
    );
    expect([JSON.stringify(result), ...written].join()).not.toContain(token);
  });

  test("costs one warning when it never answers", async () => {
    const { server, args } = await start();
    server.before = server.beforeHttp = () => new Promise<undefined>(() => undefined);
    // Only a process can show that the open calls do not keep the command from ending.
    const { warnings } = await client(project(), [...args, "--remote-timeout", "1", "--no-verify"], {});
    expect(warnings).toEqual([expect.stringMatching(/DEADLINE_EXCEEDED|no answer in time/)]);
  });
});

test("a read-only job adds nothing; a later job shares its local hits; an edit then fetches the other objects", async () => {
  const server = await FakeServer.start();
  const args = ["--remote-cache", server.grpc, "--no-verify"];
  const { cache } = await client(project(), [...args, "--remote-read-only"]);
  expect(server.blobs.size + server.results.size).toBe(0);
  expect((await client(project(), [...args, "--cache-dir", cache])).remote).toMatchObject({ localHits: 4 });

  const folder = project();
  const reader = await client(folder, [...args, "--remote-read-only"]);
  expect(reader.actions.run).toBe(0);
  writeFiles(folder, { "lib/b.cl": "int b(int x) { return x; }\n" });
  expect((await client(folder, [...args, "--cache-dir", reader.cache])).actions).toEqual({ run: 3, cached: 1 });
});

test("blobs over the server's batch limit are streamed", async () => {
  const server = await FakeServer.start();
  server.batchLimit = 1000;
  const args = ["--remote-cache", server.grpc, "--no-verify"];
  expect((await client(project(), args)).warnings).toEqual([]);
  expect((await client(project(), args)).actions.run).toBe(0);
  for (const method of ["Write", "Read", "BatchUpdateBlobs", "BatchReadBlobs"])
    expect(server.count(method), method).toBeGreaterThan(0);
});

test("damaged entries are misses", async () => {
  const server = await FakeServer.start();
  const args = ["--remote-cache", server.http, "--no-verify"];
  const { hashes, actions } = await client(project(), args);
  for (const [key, entry] of server.results) server.results.set(key, entry.subarray(0, 30));
  expect(await client(project(), args)).toMatchObject({ hashes, actions });
  expect((await client(project(), args)).actions.run).toBe(0);
});

test.each([
  [["--remote-executor", "http://127.0.0.1"], {}, "grpc:// or grpcs://"],
  [["--remote-cache", "http://me:s3cr3t@127.0.0.1"], {}, "no password"],
  [["--remote-cache", "grpcs://127.0.0.1", "--remote-cert", llvmTool("opt"), "--remote-key", "/dev/null"], {}, "PEM"],
  [["--remote-cache", "http://127.0.0.1"], { CLCFORGE_REMOTE_HEADERS: "s3cr3t" }, "CLCFORGE_REMOTE_HEADERS:1"],
])("%j is bad usage", async (args, env, words) => {
  const { exitCode, stderr } = await tryClient(project(), args, env);
  expect(exitCode).toBe(2);
  expect(stderr).toContain(words);
  expect(stderr).not.toContain("s3cr3t");
});

test("a local build loads nothing of the protocols", async () => {
  const folder = scratch({
    "hooks.mjs": `import { appendFileSync } from "node:fs";
      export const load = (url, context, next) => (appendFileSync(process.env.LOADED, url + "\\n"), next(url, context));`,
    "start.mjs": `import { register } from "node:module"; register("./hooks.mjs", import.meta.url);`,
  });
  const loadsGrpc = async (name: string, args: string[]) => {
    await client(project(), args, { LOADED: join(folder, name), NODE_OPTIONS: `--import=${folder}/start.mjs` });
    const urls = readFileSync(join(folder, name), "utf8").split("\n");
    const ours = urls.filter((url) => url.startsWith(`file://${repository}/dist/`));
    return ours.some((url) => /@grpc\/grpc-js\/|protobufjs\/|cli\/remote\//.test(readFileSync(new URL(url), "utf8")));
  };
  expect(await loadsGrpc("local", [])).toBe(false);
  expect(await loadsGrpc("remote", ["--remote-cache", (await FakeServer.start()).grpc])).toBe(true);
});
