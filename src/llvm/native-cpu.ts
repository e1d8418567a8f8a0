import { libc } from "./ffi.ts";
import { lazy } from "./installation.ts";
import { libLLVM, takeMessage } from "./library.ts";

/** Facts about this machine, as plain data that a pass can take as options. Sizes are in bytes. */
export interface Host {
  readonly triple: string;
  readonly cpu: string;
  /** In LLVM's form: "+avx2,-sse4a". */
  readonly features: string;
  /** The size of the widest vector register. */
  readonly vectorSize: number;
  readonly vectorRegisterCount: number;
  readonly cacheLineSize: number;
  readonly dataCacheSizes: readonly [l1: number, l2: number, l3: number];
}

const getTriple = libLLVM("LLVMGetDefaultTargetTriple", "pointer");
const getCpu = libLLVM("LLVMGetHostCPUName", "pointer");
const getFeatures = libLLVM("LLVMGetHostCPUFeatures", "pointer");
const sysconf = libc("sysconf", "long", "int");

/** glibc's `sysconf` key for each size, and a common value for machines that do not tell. */
const CACHE = {
  line: { key: 190, typical: 64 },
  l1: { key: 188, typical: 32 << 10 },
  l2: { key: 191, typical: 512 << 10 },
  l3: { key: 194, typical: 8 << 20 },
} as const;

function cacheSize(part: keyof typeof CACHE): number {
  const size = sysconf(CACHE[part].key);
  return size > 0 ? size : CACHE[part].typical;
}

/** Describes this machine. */
export const host: () => Host = lazy(() => {
  const features = takeMessage(getFeatures());
  const listed = features.split(",");
  const hasAvx512 = listed.includes("+avx512f");
  return {
    triple: takeMessage(getTriple()),
    cpu: takeMessage(getCpu()),
    features,
    vectorSize: hasAvx512 ? 64 : listed.includes("+avx") ? 32 : 16,
    vectorRegisterCount: hasAvx512 || process.arch === "arm64" ? 32 : 16,
    cacheLineSize: cacheSize("line"),
    dataCacheSizes: [cacheSize("l1"), cacheSize("l2"), cacheSize("l3")],
  };
});
