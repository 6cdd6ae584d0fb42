import { linkageContract } from "../formats/linkage-contract.ts";
import { llvm } from "../support/real.ts";

for (const major of [14, 15, 16, 17, 18, 19, 21, 22, 23]) linkageContract(llvm(major));
