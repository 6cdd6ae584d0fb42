// The harness, compiled with the address and undefined-behaviour sanitizers, gives the verdicts that it gives without.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { api } from "../support/cli.ts";
import { llvmPrefix, llvmTool } from "../support/llvm.ts";
import { scratch, seededCache } from "../support/scratch.ts";
import { libraryOf } from "../support/values.ts";

const source = `
  B float degrees(float x) { return x * 57.3f; }
  B double sqrt(double x) { return __builtin_sqrt(x); }
  B half fabs(half x) { return x < 0 ? -x : x; }
  B long mul_hi(long x, long y) { return x * y; }
  B int3 convert_int3_sat(float3 x) { return __builtin_convertvector(x, int3); }
  B float dot(float2 x, float2 y) { return x.x * y.x + x.y * y.y; }
  B float frexp(float x, global int *exponent) { *exponent = 0; return x; }
  B char16 shuffle(char16 x, uchar16 mask) { return x; }
  B short3 vload3(ulong offset, const global short *p) { return (short3)(p[3 * offset], p[3 * offset + 1], p[3 * offset + 2]); }
  B void vstore_half_rtz(float x, ulong offset, global half *p) { p[offset] = x; }
  B float exp(float x) { return sinh(x) + cosh(x); }`;

test("no sanitizer objects", async () => {
  // GCC brings its sanitizers along, whereas clang's are a package apart. The harness leaves its memory to the end of the process.
  const folder = scratch({
    "options.c": 'const char *__asan_default_options(void) { return "detect_leaks=0"; }\n',
    clang: `#!/bin/sh
      here=$(dirname "$0") flags="-fsanitize=address,undefined -fno-sanitize-recover=all"
      case "$*" in
        *" -c harness/"*) exec gcc $flags "$@" ;;
        *"-o out/harness/"*) echo linked > "$here/log"; exec gcc $flags "$here/options.c" "$@" ;;
      esac
      exec ${llvmTool("clang")} "$@"`,
  });
  chmodSync(join(folder, "clang"), 0o755);
  // The address sanitizer reserves more address space than any limit allows.
  const options = {
    source: libraryOf(source),
    llvm: llvmPrefix,
    cacheDir: seededCache(),
    samples: 2000,
    memoryLimit: 0,
    onEvent: (event) => event.type === "action" && event.diagnostics && console.error(event.diagnostics),
  };
  const [plain, sanitized] = [await api.test(options), await api.test({ ...options, clang: join(folder, "clang") })];
  expect(readFileSync(join(folder, "log"), "utf8")).toBe("linked\n");
  expect(sanitized.libraries[0].signatures).toEqual(plain.libraries[0].signatures);
  expect(plain.libraries[0].signatures).toHaveLength(11);
});
