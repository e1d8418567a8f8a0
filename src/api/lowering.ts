// Public: lowering one's own ops, types and memory spaces to the LLVM dialect.

export { bufferBytes } from "../passes/analysis/views/extent.ts";
export { implementLLVMLowering, type LLVMLowering } from "../passes/to-llvm/dialect-interface.ts";
export {
  applyLLVMPatterns,
  elementAddress,
  type LLVMLoweringOptions,
  type LLVMPattern,
  type LLVMRewriter,
  LLVMTypeConverter,
  llvmPattern,
  MemRefDescriptor,
  StructBuilder,
  UnrankedMemRefDescriptor,
} from "../passes/to-llvm/index.ts";
export { type DataLayout, X86_64 } from "../target/index.ts";
