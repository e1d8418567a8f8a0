import { copyBytes, libc, loadKoffi, type Pointer } from "./ffi.ts";
import { lazy, NativeError } from "./installation.ts";
import { libLLVM, llvmVersion, takeMessage, throwIfError } from "./library.ts";
import type { OptLevel, TargetMachine } from "./target-machine.ts";

/** What `generateCode` can produce. "llvm" is LLVM IR as text. */
export type CodeFormat = "object" | "assembly" | "llvm" | "bitcode";

const createContext = libLLVM("LLVMContextCreate", "pointer");
const disposeContext = libLLVM("LLVMContextDispose", "void", "pointer");
const setDiagnosticHandler = libLLVM("LLVMContextSetDiagnosticHandler", "void", "pointer", "pointer", "pointer?");
const getSeverity = libLLVM("LLVMGetDiagInfoSeverity", "int", "pointer");
const getDescription = libLLVM("LLVMGetDiagInfoDescription", "pointer", "pointer");

const createBuffer = libLLVM("LLVMCreateMemoryBufferWithMemoryRangeCopy", "pointer", "memory", "size_t", "string");
const getBufferStart = libLLVM("LLVMGetBufferStart", "pointer", "pointer");
const getBufferSize = libLLVM("LLVMGetBufferSize", "size_t", "pointer");
const disposeBuffer = libLLVM("LLVMDisposeMemoryBuffer", "void", "pointer");

const parseBitcode = libLLVM("LLVMParseBitcodeInContext2", "int", "pointer", "pointer", "memory");
const verifyModule = libLLVM("LLVMVerifyModule", "int", "pointer", "int", "memory");
const setTriple = libLLVM("LLVMSetTarget", "void", "pointer", "string");
const setDataLayout = libLLVM("LLVMSetDataLayout", "void", "pointer", "string");

const createPassOptions = libLLVM("LLVMCreatePassBuilderOptions", "pointer");
const enableLoopTransforms = ["LoopVectorization", "SLPVectorization", "LoopInterleaving", "LoopUnrolling"].map(
  (name) => libLLVM(`LLVMPassBuilderOptionsSet${name}`, "void", "pointer", "int"),
);
const runPasses = libLLVM("LLVMRunPasses", "pointer?", "pointer", "string", "pointer", "pointer");

const emitToBuffer = libLLVM(
  "LLVMTargetMachineEmitToMemoryBuffer",
  "int",
  "pointer",
  "pointer",
  "int",
  "memory",
  "memory",
);
const writeBitcode = libLLVM("LLVMWriteBitcodeToMemoryBuffer", "pointer", "pointer");
const printModule = libLLVM("LLVMPrintModuleToString", "pointer", "pointer");
const disposeMessage = libLLVM("LLVMDisposeMessage", "void", "pointer");
const strlen = libc("strlen", "size_t", "pointer");

const SEVERITY_ERROR = 0;
const RETURN_STATUS = 2;
const FILE_TYPE = { assembly: 0, object: 1 } as const;

/** The errors of the compilation in progress. Without a handler, LLVM would print the first and exit the process. */
const errors: string[] = [];
const diagnosticHandler = lazy(() => {
  const koffi = loadKoffi();
  const collect = (diagnostic: Pointer): void => {
    if (getSeverity(diagnostic) === SEVERITY_ERROR) errors.push(takeMessage(getDescription(diagnostic)).trimEnd());
  };
  return koffi.register(collect, koffi.pointer(koffi.proto("void", ["void *", "void *"])));
});

const passOptions = lazy(() => {
  const options = createPassOptions();
  for (const enable of enableLoopTransforms) enable(options, 1);
  return options;
});

function pipeline(level: OptLevel): string {
  if (level === 0 || llvmVersion() > 14) return `default<O${level}>`;
  // LLVM 14 crashes on opaque pointers in its loop access analysis and in -O3's argument promotion. So it runs only the
  // simplifying half of its pipeline, and loops become vector code by being unrolled, if at all.
  const finish = `loop(loop-rotate),loop-unroll<O${level}>,slp-vectorizer,instcombine,simplifycfg`;
  return `thinlto-pre-link<O${Math.min(level, 2)}>,function(${finish})`;
}

/** Copies bytes into a new `LLVMMemoryBufferRef`. */
export function toMemoryBuffer(bytes: Uint8Array, name: string): Pointer {
  return createBuffer(bytes, bytes.length, name);
}

function takeBuffer(buffer: Pointer): Buffer {
  const bytes = copyBytes(getBufferStart(buffer), getBufferSize(buffer));
  disposeBuffer(buffer);
  return bytes;
}

function readModule(context: Pointer, bitcode: Uint8Array): Pointer {
  const buffer = toMemoryBuffer(bitcode, "module");
  const module = new BigUint64Array(1);
  const failed = parseBitcode(context, buffer, module);
  disposeBuffer(buffer);
  if (failed) throw new NativeError(`LLVM could not read the module: ${errors.join("\n")}`);
  // LLVM 14 has passed the module, but later versions have more rules, and their passes crash where one is broken.
  const message = new BigUint64Array(1);
  const isBroken = verifyModule(module[0], RETURN_STATUS, message);
  const complaint = takeMessage(message[0]).trimEnd();
  if (isBroken) throw new NativeError(`the module does not pass the verifier of LLVM ${llvmVersion()}: ${complaint}`);
  return module[0];
}

function takeText(module: Pointer): Buffer {
  const text = printModule(module);
  const bytes = copyBytes(text, strlen(text));
  disposeMessage(text);
  return bytes;
}

function emit(module: Pointer, machine: TargetMachine, format: CodeFormat): Buffer {
  if (format === "bitcode") return takeBuffer(writeBitcode(module));
  if (format === "llvm") return takeText(module);
  const message = new BigUint64Array(1);
  const buffer = new BigUint64Array(1);
  if (emitToBuffer(machine.handle, module, FILE_TYPE[format], message, buffer)) errors.push(takeMessage(message[0]));
  return takeBuffer(buffer[0]);
}

/** Reads bitcode into a context of its own, for as long as `use` runs. */
function withModule(bitcode: Uint8Array, use: (module: Pointer) => Buffer): Buffer {
  const context = createContext();
  try {
    setDiagnosticHandler(context, diagnosticHandler(), null);
    return use(readModule(context, bitcode));
  } finally {
    errors.length = 0;
    disposeContext(context);
  }
}

/** A module as it is, in the text of the newest libLLVM. What LLVM 14 prints, later versions do not always read. */
export function disassemble(bitcode: Uint8Array): Buffer {
  return withModule(bitcode, takeText);
}

/** Optimises a verified module at the machine's level and emits it. */
export function generateCode(bitcode: Uint8Array, machine: TargetMachine, format: CodeFormat): Buffer {
  return withModule(bitcode, (module) => {
    setTriple(module, machine.triple);
    setDataLayout(module, machine.dataLayout);
    throwIfError(runPasses(module, pipeline(machine.optLevel), machine.handle, passOptions()), "optimise");
    const code = emit(module, machine, format);
    if (errors.length > 0) throw new NativeError(`LLVM could not generate code: ${errors.join("\n")}`);
    return code;
  });
}
