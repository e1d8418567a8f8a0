// The errors of the native side, for a tool that wants them without the rest of index.ts.
export { NativeFault, ProgramFault } from "../host/fault.ts";
export { NativeError } from "../llvm/installation.ts";
