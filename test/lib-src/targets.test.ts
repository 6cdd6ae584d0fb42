import { llvmPrefix, translator } from "../support/llvm.ts";
import { testTargets } from "./target-suite.ts";

testTargets(llvmPrefix, translator);
