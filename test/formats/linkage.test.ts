import { expect, test } from "vitest";
import { rewriteLinkage } from "../../cli/formats/linkage.ts";
import { llvmPrefix } from "../support/llvm.ts";
import { linkageContract, rewrite } from "./linkage-contract.ts";
import { assemble, compile, disassemble, sampleSource } from "./samples.ts";

linkageContract(llvmPrefix);

test("a second rewrite changes nothing", () => {
  const once = rewrite(compile(sampleSource));
  expect(rewrite(once)).toEqual(once);
});

test("other named metadata stays, and a module without functions works", () => {
  const text = "@x = global i32 1\n!a = !{!0}\n!opencl.ocl.version = !{!0}\n!b = !{!0}\n!0 = !{i32 1}";
  const result = disassemble(rewrite(assemble(text)));
  expect(result).toContain("@x = linkonce_odr global i32 1");
  expect(result).toContain("!a = !{!0}\n!b = !{!0}\n");
});

test("excepted definitions keep their linkage", () => {
  const input = assemble(
    "@x = global i32 1\n@y = global i32 1\ndefine void @f() { ret void }\ndefine void @g() { ret void }",
  );
  const text = disassemble(
    rewriteLinkage(input, { linkage: "linkonce_odr", dropNamedMetadata: [], except: new Set(["x", "g"]) }),
  );
  for (const line of ["@x = global", "@y = linkonce_odr global", "define linkonce_odr void @f", "define void @g"])
    expect(text).toContain(line);
});

test("foreign and truncated input is refused", () => {
  expect(() => rewrite(Buffer.from("; text"))).toThrow("it is not LLVM bitcode");
  expect(() => rewrite(compile(sampleSource).subarray(0, 400))).toThrow("the bitcode is truncated");
});
