// What LLVM knows of CPUs by name. Its C API does not tell, so these are functions of C++.
import { libc, loadKoffi, readMemory } from "./ffi.ts";
import { libLLVM, llvmVersion } from "./library.ts";

// llvm::X86::parseArchX86(StringRef, bool only64Bit)
const parseCpu = libLLVM("_ZN4llvm3X8612parseArchX86ENS_9StringRefEb", "int", "string", "size_t", "bool");

// llvm::X86::getFeaturesForCPU(StringRef, SmallVectorImpl<StringRef> &), which got `bool withPlus` in LLVM 17
const LIST_FEATURES = "_ZN4llvm3X8617getFeaturesForCPUENS_9StringRefERNS_15SmallVectorImplIS1_EE";
const [listFeaturesBefore17, listFeatures] = [LIST_FEATURES, `${LIST_FEATURES}b`].map((name) =>
  libLLVM(name, "void", "string", "size_t", "memory", "bool"),
);

// llvm::AArch64::fillValidCPUArchList(SmallVectorImpl<StringRef> &)
const listArmCpus = libLLVM(
  "_ZN4llvm7AArch6420fillValidCPUArchListERNS_15SmallVectorImplINS_9StringRefEEE",
  "void",
  "memory",
);

const malloc = libc("malloc", "pointer", "size_t");
const free = libc("free", "void", "pointer");

/** The strings that `fill` adds to an empty `SmallVector<StringRef>`. */
function collectStrings(fill: (vector: BigUint64Array) => void): string[] {
  // A SmallVector is a pointer, and then a size and a capacity of 32 bits each. A StringRef is a pointer and a length.
  const vector = BigUint64Array.of(malloc(16), 1n << 32n);
  fill(vector);
  const words = new BigUint64Array(2 * Number(BigInt.asUintN(32, vector[1])));
  readMemory(words, vector[0], words.byteLength);
  free(vector[0]);
  return Array.from({ length: words.length / 2 }, (_, i) => loadKoffi().decode.string(words[2 * i]));
}

/** Whether LLVM knows a 64-bit CPU of this name. Given any other, its code generator ends the process. */
export function isX86Cpu(cpu: string): boolean {
  return parseCpu(cpu, Buffer.byteLength(cpu), true) !== 0;
}

/** The features of a CPU that LLVM knows, such as "avx2". */
export function x86Features(cpu: string): string[] {
  const list = llvmVersion() < 17 ? listFeaturesBefore17 : listFeatures;
  return collectStrings((vector) => list(cpu, cpu.length, vector, false));
}

/** The names of AArch64's CPUs. LLVM would ignore any other, and generate code for the most basic. */
export function armCpus(): string[] {
  return collectStrings(listArmCpus);
}
