// A module in the newest libLLVM, which optimises it and generates its code.
import { copyBytes, libc, loadKoffi, type Pointer } from "./ffi.ts";
import { lazy, NativeError } from "./installation.ts";
import { libLLVM, llvmVersion, takeMessage, throwIfError } from "./library.ts";
import type { TargetMachine } from "./target-machine.ts";

/** What a module can be emitted as. "llvm" is LLVM IR as text. */
export type CodeFormat = "object" | "assembly" | "llvm" | "bitcode";

const createContext = libLLVM("LLVMContextCreate", "pointer");
const disposeContext = libLLVM("LLVMContextDispose", "void", "pointer");
const setDiagnosticHandler = libLLVM("LLVMContextSetDiagnosticHandler", "void", "pointer", "pointer", "pointer");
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
const runPasses = libLLVM("LLVMRunPasses", "pointer?", "pointer", "string", "pointer?", "pointer");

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

/** The errors in each context. Without a handler, LLVM would print the first and exit the process. */
const errorsByContext = new Map<Pointer, string[]>();
const diagnosticHandler = lazy(() => {
  const koffi = loadKoffi();
  const collect = (diagnostic: Pointer, context: Pointer): void => {
    if (getSeverity(diagnostic) !== SEVERITY_ERROR) return;
    errorsByContext.get(context)?.push(takeMessage(getDescription(diagnostic)).trimEnd());
  };
  return koffi.register(collect, koffi.pointer(koffi.proto("void", ["void *", "void *"])));
});

const passOptions = lazy(() => {
  const options = createPassOptions();
  for (const enable of enableLoopTransforms) enable(options, 1);
  return options;
});

function takeBuffer(buffer: Pointer): Buffer {
  const bytes = copyBytes(getBufferStart(buffer), getBufferSize(buffer));
  disposeBuffer(buffer);
  return bytes;
}

/** A module with a context of its own, so that another thread can work on it. Only `dispose` frees it. */
export class LoadedModule {
  readonly handle: Pointer;
  readonly #context = createContext();
  readonly #errors: string[] = [];

  constructor(bitcode: Uint8Array) {
    errorsByContext.set(this.#context, this.#errors);
    setDiagnosticHandler(this.#context, diagnosticHandler(), this.#context);
    const buffer = createBuffer(bitcode, bitcode.length, "module");
    const module = new BigUint64Array(1);
    const failed = parseBitcode(this.#context, buffer, module);
    disposeBuffer(buffer);
    this.handle = module[0];
    if (!failed) return;
    this.dispose();
    throw new NativeError(`LLVM could not read the module: ${this.#errors.join("\n")}`);
  }

  /** LLVM 14 has passed the module, but later versions have more rules, and their passes crash where one is broken. */
  verify(): void {
    const message = new BigUint64Array(1);
    const isBroken = verifyModule(this.handle, RETURN_STATUS, message);
    const complaint = takeMessage(message[0]).trimEnd();
    if (isBroken) throw new NativeError(`the module does not pass the verifier of LLVM ${llvmVersion()}: ${complaint}`);
  }

  retarget({ triple, dataLayout }: TargetMachine): void {
    setTriple(this.handle, triple);
    setDataLayout(this.handle, dataLayout);
  }

  /** Runs a list of passes, as `opt -passes` takes it. */
  runPasses(passes: string, machine?: TargetMachine): void {
    throwIfError(runPasses(this.handle, passes, machine?.handle ?? null, passOptions()), "optimise");
  }

  bitcode(): Buffer {
    return takeBuffer(writeBitcode(this.handle));
  }

  text(): Buffer {
    const text = printModule(this.handle);
    const bytes = copyBytes(text, strlen(text));
    disposeMessage(text);
    return bytes;
  }

  emit(machine: TargetMachine, format: CodeFormat): Buffer {
    if (format === "bitcode") return this.bitcode();
    if (format === "llvm") return this.text();
    const [message, buffer] = [new BigUint64Array(1), new BigUint64Array(1)];
    return this.#takeCode(
      emitToBuffer(machine.handle, this.handle, FILE_TYPE[format], message, buffer),
      message,
      buffer,
    );
  }

  /** Runs passes and emits an object on another thread. Nothing else may use the module or the machine meanwhile. */
  async compileOffThread(passes: string, machine: TargetMachine): Promise<Buffer> {
    throwIfError(await runPasses.offThread(this.handle, passes, machine.handle, passOptions()), "optimise");
    const [message, buffer] = [new BigUint64Array(1), new BigUint64Array(1)];
    const failed = await emitToBuffer.offThread(machine.handle, this.handle, FILE_TYPE.object, message, buffer);
    return this.#takeCode(failed, message, buffer);
  }

  #takeCode(failed: number, [message]: BigUint64Array, [buffer]: BigUint64Array): Buffer {
    if (failed) this.#errors.push(takeMessage(message));
    const code = takeBuffer(buffer);
    if (this.#errors.length > 0) throw new NativeError(`LLVM could not generate code: ${this.#errors.join("\n")}`);
    return code;
  }

  dispose(): void {
    errorsByContext.delete(this.#context);
    disposeContext(this.#context);
  }
}
