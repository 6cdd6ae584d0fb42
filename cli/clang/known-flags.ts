// The front end's options that the fast routes are known to survive. A compile with any other gets its plain command,
// so an option that is new, writes a file of its own or keeps state from one source to the next costs only time.

const words = (text: string): string => text.trim().split(/\s+/).join("|");

/** Each is followed by its value. */
const withValue = new RegExp(
  `^-(${words(`
    triple target-cpu tune-cpu target-feature target-abi mrelocation-model pic-level fvisibility ferror-limit
    resource-dir D U I iquote isystem idirafter c-isystem internal-isystem internal-externc-isystem include
    fdebug-compilation-dir`)})$`,
);

const alone = new RegExp(
  `^-(${words(`
    cc1 emit-llvm-bc (no-)?emit-llvm-uselists clear-ast-before-backend disable-llvm-(verifier|passes) sys-header-deps
    disable-lifetime-markers
    discard-value-names (no-)?opaque-pointers no-integrated-as nostdsysteminc nobuiltininc nogpulib debugger-tuning=.* pic-is-pie
    [DUI].+ w W[\\w=+-]* O[0-3sz] cl-[\\w=.,+-]* vectorize-(loops|slp) f(no-)?unroll-loops flto=\\w+ flto-unit
    f(no-)?builtin(-\\w+)? finline(-hint)?-functions fno-inline fdeclare-opencl-builtins finclude-default-header
    ffp-contract=.* fmath-errno f(no-)?rounding-math fdenormal-fp-math(-f32)?=.* fapprox-func ffast-math
    ffinite-math-only funsafe-math-optimizations fno-signed-zeros freciprocal-math mreassociate menable-no-(infs|nans)
    ffp-exception-behavior=.* complex-range=.* fvisibility=.* fapply-global-visibility-to-externs
    fhalf-no-semantic-interposition mframe-pointer=.* mconstructor-aliases mcode-object-version=.* funwind-tables=.*
    fno-verbose-asm fno-dwarf-directory-asm fdwarf2-cfi-asm faddrsig fgnuc-version=.* fno-threadsafe-statics
    f(debug|coverage)-compilation-dir=.* fskip-odr-check-in-gmf relaxed-aliasing fwrapv fblocks
    f(no-)?color-diagnostics -no-offloadlib`)})$`,
);

/** The driver passes this to LLVM unasked. Others may count passes, or name a file. */
const llvmOptions = ["-treat-scalable-fixed-error-as-warning"];

export function areKnownFlags(args: readonly string[]): boolean {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index]!;
    if (withValue.test(arg)) index++;
    else if (arg === "-mllvm" ? !llvmOptions.includes(args[++index]!) : !alone.test(arg)) return false;
  }
  return true;
}
