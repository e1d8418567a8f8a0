import type llvm from "llvm-bindings";

/** An atomic ordering, as LLVM's assembly spells it. */
export type AtomicOrdering = "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst";

/** The `atomicrmw` operations of LLVM 14. The others need a `cmpxchg` loop. */
export type AtomicOperation =
  "xchg" | `${"" | "f"}${"add" | "sub"}` | "and" | "nand" | "or" | "xor" | `${"" | "u"}${"max" | "min"}`;

/** An `fcmp` predicate, as LLVM's assembly spells it. */
export type FloatPredicate =
  `${"o" | "u"}${"eq" | "ne" | "gt" | "ge" | "lt" | "le"}` | "ord" | "uno" | "true" | "false";

/** The bits of `setFastMath`'s mask, which are those of MLIR's `#llvm.fastmath`. */
export const FastMath = { nnan: 1, ninf: 2, nsz: 4, arcp: 8, contract: 16, afn: 32, reassoc: 64, fast: 127 } as const;

/** Where `addAttribute` puts an attribute. Parameter `i` is at `firstParameter + i`. */
export const AttributePosition = { function: -1, result: 0, firstParameter: 1 } as const;

/** What llvm-bindings lacks, on llvm-bindings' own objects. The code is in `native/addon`. */
export interface Addon extends Modules, Types, Constants, Instructions, Flags, Globals, Metadata, Bridges {}

interface Modules {
  /** Makes every pointer a `ptr`. Call it before the context has any pointer type. */
  enableOpaquePointers(context: llvm.LLVMContext): void;
  /** Frees the context and its modules. Using any of their objects afterwards crashes the process. */
  disposeContext(context: llvm.LLVMContext): void;
  /** Frees a builder, which its context does not own. */
  disposeBuilder(builder: llvm.IRBuilder): void;
  /** LLVM's verifier's complaints, if it has any. */
  verifyModule(module: llvm.Module): string | undefined;
  /** The name of the first function that the verifier complains of. */
  firstInvalidFunction(module: llvm.Module): string | undefined;
  writeBitcode(module: llvm.Module): Uint8Array;
  readBitcode(bytes: Uint8Array, context: llvm.LLVMContext): llvm.Module;
  hasTypedPointers(module: llvm.Module): boolean;
  /** The names of the module's functions, apart from intrinsics. */
  functionNames(module: llvm.Module): string[];
  /** The functions, variables and aliases that the module defines. */
  definitions(module: llvm.Module): llvm.GlobalValue[];
  /** The module's constructors or destructors, from the lowest priority number to the highest. */
  listedFunctions(module: llvm.Module, list: "llvm.global_ctors" | "llvm.global_dtors"): llvm.Function[];
  /** Moves those lists to `.init_array` and `.fini_array`. LLVM's C API would use `.ctors`, which lld does not run. */
  useInitArrays(module: llvm.Module): void;
  /** Whether nothing ties the functions to one object file, as aliases, comdats and line tables do. */
  isDivisible(module: llvm.Module): boolean;
  /** Marks the functions and loops that are not worth making larger: see `native/addon/growth.cpp`. */
  limitCodeGrowth(module: llvm.Module): void;
  /** The bytes that the module's global variables take together. */
  globalsSize(module: llvm.Module): number;
}

interface Types {
  pointerType(context: llvm.LLVMContext, addressSpace: number): llvm.PointerType;
  integerWidth(type: llvm.Type): number;
  vectorType(element: llvm.Type, length: number): llvm.VectorType;
  /** Unlike `ArrayType.get`, takes lengths of 2^32 and more. */
  arrayType(element: llvm.Type, length: number): llvm.ArrayType;
  packedStructType(context: llvm.LLVMContext, fields: readonly llvm.Type[]): llvm.StructType;
  setPackedBody(type: llvm.StructType, fields: readonly llvm.Type[]): void;
}

interface Constants {
  /** An integer or float of any width, from the low bits of `bits` in two's complement. */
  scalarConstant(type: llvm.Type, bits: bigint): llvm.Constant;
  poison(type: llvm.Type): llvm.Constant;
  /** A vector, array or struct. */
  aggregateConstant(type: llvm.Type, members: readonly llvm.Constant[]): llvm.Constant;
  /** Nested arrays, vectors and structs from their scalars: row-major, little-endian, each rounded up to whole bytes. */
  dataConstant(type: llvm.Type, bytes: Uint8Array): llvm.Constant;
  /** Nested arrays and vectors filled with `element`. Zeros take no memory, and other values one innermost row. */
  splatConstant(type: llvm.Type, element: llvm.Constant): llvm.Constant;
  blockAddress(block: llvm.BasicBlock): llvm.Constant;
}

/** A `scope` is the name of a `syncscope`, or "" for the whole system. */
interface Instructions {
  createFCmp(builder: llvm.IRBuilder, predicate: FloatPredicate, lhs: llvm.Value, rhs: llvm.Value): llvm.Value;
  createAtomicRMW(
    builder: llvm.IRBuilder,
    operation: AtomicOperation,
    address: llvm.Value,
    value: llvm.Value,
    ordering: AtomicOrdering,
    scope: string,
  ): llvm.Value;
  createCmpXchg(
    builder: llvm.IRBuilder,
    address: llvm.Value,
    expected: llvm.Value,
    desired: llvm.Value,
    onSuccess: AtomicOrdering,
    onFailure: AtomicOrdering,
    scope: string,
    isWeak: boolean,
  ): llvm.Value;
  createFence(builder: llvm.IRBuilder, ordering: AtomicOrdering, scope: string): llvm.Value;
  createExtractElement(builder: llvm.IRBuilder, vector: llvm.Value, index: llvm.Value): llvm.Value;
  createInsertElement(builder: llvm.IRBuilder, vector: llvm.Value, element: llvm.Value, index: llvm.Value): llvm.Value;
  /** -1 in the mask leaves a lane undefined. */
  createShuffleVector(builder: llvm.IRBuilder, lhs: llvm.Value, rhs: llvm.Value, mask: readonly number[]): llvm.Value;
  createFreeze(builder: llvm.IRBuilder, value: llvm.Value): llvm.Value;
  createVAArg(builder: llvm.IRBuilder, list: llvm.Value, type: llvm.Type): llvm.Value;
  /** Calls `llvm.assume` with an operand bundle for each tag. */
  createAssume(
    builder: llvm.IRBuilder,
    condition: llvm.Value,
    tags: readonly string[],
    operands: readonly (readonly llvm.Value[])[],
  ): llvm.Value;
  addDestination(branch: llvm.IndirectBrInst, destination: llvm.BasicBlock): void;
  /** A callee for `CreateCall`, or undefined if the constraints do not fit the type. */
  inlineAsm(
    type: llvm.FunctionType,
    text: string,
    constraints: string,
    hasSideEffects: boolean,
    alignsStack: boolean,
    isIntel: boolean,
  ): llvm.Value | undefined;
}

interface Flags {
  /** For a load, store, alloca, atomic, global or function. */
  setAlignment(value: llvm.Value, bytes: number): void;
  /** For a load, store or atomic. */
  setVolatile(access: llvm.Value): void;
  /** For a load or store. */
  setAtomic(access: llvm.Value, ordering: AtomicOrdering, scope: string): void;
  /** Like `setExact` and `setFastMath`, does nothing to a value that cannot carry the flag, such as a folded constant. */
  setNoWrap(value: llvm.Value, noSignedWrap: boolean, noUnsignedWrap: boolean): void;
  setExact(value: llvm.Value): void;
  /** `mask` is made of `FastMath` bits. */
  setFastMath(value: llvm.Value, mask: number): void;
  setTailCallKind(call: llvm.CallInst, kind: "none" | "tail" | "musttail" | "notail"): void;
  /** Makes a call extend an argument, unless it or its callee already says how. */
  extendArgument(call: llvm.Value, index: number, isSigned: boolean): void;
  /** For a function or call. `convention` is LLVM's number for it. */
  setCallingConvention(value: llvm.Value, convention: number): void;
}

/** A `linkage` is one of `GlobalValue.LinkageTypes`, and a `visibility` one of `GlobalValue.VisibilityTypes`. */
interface Globals {
  /** A global with no initializer yet. */
  createGlobal(
    module: llvm.Module,
    type: llvm.Type,
    isConstant: boolean,
    linkage: number,
    name: string,
    addressSpace: number,
  ): llvm.GlobalVariable;
  createAlias(
    module: llvm.Module,
    type: llvm.Type,
    linkage: number,
    name: string,
    aliasee: llvm.Constant,
  ): llvm.GlobalValue;
  setLinkage(global: llvm.GlobalValue, linkage: number): void;
  setVisibility(global: llvm.GlobalValue, visibility: number): void;
  setUnnamedAddress(global: llvm.GlobalValue, onlyLocally: boolean): void;
  setDsoLocal(global: llvm.GlobalValue): void;
  setThreadLocal(global: llvm.GlobalValue): void;
  setExternallyInitialized(global: llvm.GlobalVariable): void;
  setSection(global: llvm.GlobalObject, section: string): void;
  setComdat(
    global: llvm.GlobalObject,
    name: string,
    selection: "any" | "exactmatch" | "largest" | "nodeduplicate" | "samesize",
  ): void;
  setPersonality(func: llvm.Function, personality: llvm.Constant): void;
  setGarbageCollector(func: llvm.Function, name: string): void;
  /**
   * Adds `noalias`, `align` with a number, `byval` with a type and so on to a function or call; a string value makes a
   * `"name"="value"` attribute. Returns false, and adds nothing, if LLVM 14 does not know the name.
   */
  addAttribute(target: llvm.Value, position: number, name: string, value?: number | string | llvm.Type): boolean;
  /** The value of a function's `"name"="value"` attribute. */
  stringAttribute(func: llvm.Function, name: string): string | undefined;
  nameOf(global: llvm.GlobalValue): string;
  /** The name gets a suffix if it is taken. */
  setName(global: llvm.GlobalValue, name: string): void;
  /** The type of a function, or of a variable's contents. */
  valueTypeOf(global: llvm.GlobalValue): llvm.Type;
  isDeclaration(global: llvm.GlobalValue): boolean;
  /** Whether this is a definition that a linker will not replace with another. */
  isStrong(global: llvm.GlobalValue): boolean;
  /** Whether the linkage is internal or private. */
  isLocal(global: llvm.GlobalValue): boolean;
  /** Declares the overload of, say, "llvm.fma" that has this type. Undefined if LLVM 14 has no such name or overload. */
  declareIntrinsic(module: llvm.Module, name: string, type: llvm.FunctionType): llvm.Function | undefined;
  /** Replaces a declaration with one of this result, whose integer parameters have the widths that are not 0. */
  retypeCalls(func: llvm.Function, widths: readonly number[], result: llvm.Type | undefined): void;
}

interface Metadata {
  metadataString(context: llvm.LLVMContext, text: string): llvm.Metadata;
  metadataConstant(constant: llvm.Constant): llvm.Metadata;
  metadataNode(context: llvm.LLVMContext, operands: readonly llvm.Metadata[]): llvm.MDNode;
  /** A node equal to no other, such as an access group. */
  distinctNode(context: llvm.LLVMContext, operands: readonly llvm.Metadata[]): llvm.MDNode;
  /** `!0 = distinct !{!0, operands...}`: a loop's identity, an alias scope or an alias domain. */
  selfReferentialNode(context: llvm.LLVMContext, operands: readonly llvm.Metadata[]): llvm.MDNode;
  /** Metadata as an intrinsic's argument. */
  metadataAsValue(context: llvm.LLVMContext, metadata: llvm.Metadata): llvm.Value;
  /** Attaches `!nontemporal`, `!alias.scope`, `!llvm.loop` and the like to an instruction, global or function. */
  setMetadata(target: llvm.Value, kind: string, node: llvm.MDNode): void;
}

/** For functions whose scalars all fit in the 8-byte slots that `native/addon/bridges.cpp` describes. */
interface Bridges {
  /** Adds `void name(uint64_t *slots)`, which calls `func`. The name gets a suffix if it is taken. */
  addEntryPoint(func: llvm.Function, name: string): llvm.Function;
  /** Gives `func` a body that calls the runtime's `memrefCallBack(id, slots)`. */
  defineCallback(func: llvm.Function, id: number): void;
  /** Gives a function after whose call the callers of `func` reach such a body instead. Not for a variadic `func`. */
  addOptionalCallback(func: llvm.Function, id: number): llvm.Function | undefined;
}
