import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readArchive } from "../../cli/formats/archive.ts";
import { scratch } from "../support/scratch.ts";
import { compile, pipe } from "./samples.ts";

const files = {
  "a/sin.bc": compile("int a(void) { return 1; }"),
  "b/sin.bc": compile("int b(void) { return 2; }"),
  "a/a name of more than sixteen bytes.bc": compile("int c(void) { return 3; }"),
};

function archive(...options: string[]) {
  const folder = scratch(files);
  pipe("llvm-ar", [...options, join(folder, "x.a"), ...Object.keys(files).map((name) => join(folder, name))], "");
  return readFileSync(join(folder, "x.a"));
}

test.each(["gnu", "bsd"])("reads %s members in order, keeping those of one name", (format) => {
  const members = readArchive(archive(`--format=${format}`, "qc"), "x.a");
  expect(members.map(({ name, bytes }) => [name, Buffer.from(bytes)])).toEqual(
    Object.entries(files).map(([name, bytes]) => [name.slice(2), bytes]),
  );
});

test("a cut anywhere after the magic is reported, also between two members", () => {
  const whole = archive("--format=gnu", "qc");
  for (let length = 9; length < whole.length; length++) {
    expect(() => readArchive(whole.subarray(0, length), "x.a")).toThrow("cannot read 'x.a': the archive is truncated");
  }
});

test("thin archives and other files are refused", () => {
  expect(() => readArchive(archive("qcT"), "x.a")).toThrow("a thin archive");
  expect(() => readArchive(files["a/sin.bc"], "x.a")).toThrow("cannot read 'x.a': it is not an archive");
});
