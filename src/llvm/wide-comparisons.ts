// LLVM 22's back end for WebAssembly ends the process where the result of comparing 32 or 64 lanes is read as an integer,
// as every masked access reads its mask. It does not look through a `freeze`, which the optimiser would have removed.
import type { Pointer } from "./ffi.ts";
import { libLLVM } from "./library.ts";
import type { LoadedModule } from "./loaded-module.ts";
import { functionsOf } from "./parts.ts";

const [firstBlock, nextBlock, firstInstruction, nextInstruction, asComparison] = [
  ...["GetFirstBasicBlock", "GetNextBasicBlock"],
  ...["GetFirstInstruction", "GetNextInstruction", "IsACmpInst"],
].map((name) => libLLVM(`LLVM${name}`, "pointer?", "pointer"));
const [contextOf, createBuilder, typeOf] = ["GetModuleContext", "CreateBuilderInContext", "TypeOf"].map((name) =>
  libLLVM(`LLVM${name}`, "pointer", "pointer"),
);
const [kindOf, laneCount] = ["GetTypeKind", "GetVectorSize"].map((name) => libLLVM(`LLVM${name}`, "int", "pointer"));
const positionBefore = libLLVM("LLVMPositionBuilderBefore", "void", "pointer", "pointer?");
const buildFreeze = libLLVM("LLVMBuildFreeze", "pointer", "pointer", "pointer", "string");
const replaceUses = libLLVM("LLVMReplaceAllUsesWith", "void", "pointer", "pointer");
const setOperand = libLLVM("LLVMSetOperand", "void", "pointer", "int", "pointer");
const disposeBuilder = libLLVM("LLVMDisposeBuilder", "void", "pointer");

const VECTOR_KIND = 13;

function isWideComparison(instruction: Pointer): boolean {
  const type = asComparison(instruction) && typeOf(instruction);
  return type !== null && kindOf(type) === VECTOR_KIND && laneCount(type) >= 32;
}

/** Puts a `freeze` after each such comparison of an optimised module. */
export function freezeWideComparisons(module: LoadedModule): void {
  const builder = createBuilder(contextOf(module.handle));
  for (const func of functionsOf(module)) {
    for (let block = firstBlock(func); block; block = nextBlock(block)) {
      for (let each = firstInstruction(block); each; each = nextInstruction(each)) {
        if (!isWideComparison(each)) continue;
        positionBefore(builder, nextInstruction(each));
        const frozen = buildFreeze(builder, each, "");
        replaceUses(each, frozen);
        setOperand(frozen, 0, each);
      }
    }
  }
  disposeBuilder(builder);
}
