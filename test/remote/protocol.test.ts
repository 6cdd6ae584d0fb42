import { status } from "@grpc/grpc-js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { blobOf } from "../../cli/remote/content-store.ts";
import { GrpcChannel, statusError } from "../../cli/remote/grpc-channel.ts";
import { batches, GrpcTransport } from "../../cli/remote/grpc-transport.ts";
import { InputTree } from "../../cli/remote/input-tree.ts";
import { encode } from "../../cli/remote/messages.ts";
import { parseHeaders, redacted } from "../../cli/remote/settings.ts";
import { InputError } from "../../cli/support/errors.ts";
import { FakeServer, parse, refuse } from "./fake-server.ts";

const seeded = { seed: 9, numRuns: 200 };

test("batches keep every item, in order, within the limit", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(800)), (sizes) => {
      const all = batches(sizes, (size) => size, 1000);
      expect(all.flat()).toEqual(sizes);
      for (const batch of all) expect(batch.reduce((a, b) => a + b)).toBeLessThanOrEqual(1000);
    }),
    seeded,
  );
});

test("a folder's names are in the order of their UTF-8 bytes, however they were added", () => {
  const sorted = ["B", "a", "a.h", "\uffff", "😀"];
  fc.assert(
    fc.property(fc.shuffledSubarray(sorted, { minLength: sorted.length }), (names) => {
      const tree = new InputTree();
      for (const name of names) tree.addFile(name, blobOf(name));
      const { files } = parse("Directory", tree.seal().blobs.at(-1)!.load() as Buffer);
      expect(files.map(({ name }: { name: string }) => name)).toEqual(sorted);
    }),
    { ...seeded, numRuns: 20 },
  );
});

test("an empty file's digest has the canonical encoding, with no size", () => {
  expect(encode("Digest", blobOf("").id)).toHaveLength(2 + 64);
});

test("a header is taken and redacted, or refused without being repeated", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary-ascii" }), fc.constantFrom("", "Name: ", "Name: Bearer "), (text, lead) => {
      let headers;
      try {
        headers = parseHeaders("file", `${lead}SECRET${text}`);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        return void expect(String(error)).not.toContain("SECRET");
      }
      for (const value of Object.values(headers)) expect(redacted({ headers, tls: {} }, value)).toBe("***");
    }),
    seeded,
  );
});

test("a server's RetryInfo sets the delay", () => {
  const value = encode("RetryInfo", { retryDelay: { seconds: 2, nanos: 5e8 } });
  const details = [{ typeUrl: "type.googleapis.com/google.rpc.RetryInfo", value }];
  expect(statusError({ code: status.UNAVAILABLE, message: "", details })).toMatchObject({ delay: 2500 });
});

test("a blob larger than any message goes both ways, and retries are bounded", async () => {
  const server = await FakeServer.start();
  const { signal } = new AbortController();
  const channel = new GrpcChannel(new URL(server.grpc), { headers: {}, tls: {} }, signal);
  const transport = new GrpcTransport(channel, { retries: 2, seconds: 60, signal });
  const data = Buffer.alloc(5 << 20, "0123456");
  const { id } = blobOf(data);
  await transport.write(id, data);
  expect((await transport.read(id))!.equals(data)).toBe(true);
  server.before = () => Promise.reject(refuse(status.UNAVAILABLE));
  await expect(transport.getResult(id)).rejects.toThrow("UNAVAILABLE");
  expect(server.count("GetActionResult")).toBe(3);
  transport.close();
});
