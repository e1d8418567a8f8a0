import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { FloatType, IntegerType, type Type, VectorType } from "../../ir/index.ts";
import type { Bindings } from "../bindings.ts";
import { lackOfType } from "./architectures.ts";

const FLOAT_GETTERS = {
  f16: "getHalfTy",
  bf16: "getBFloatTy",
  f32: "getFloatTy",
  f64: "getDoubleTy",
  f80: "getX86_FP80Ty",
  f128: "getFP128Ty",
} as const;

const MAX_INTEGER_WIDTH = 2 ** 23;

function isSized(type: Type): boolean {
  if (type instanceof llvm.LLVMArrayType) return isSized(type.elementType);
  if (type instanceof llvm.LLVMStructType) return !type.isOpaque && type.body.every(isSized);
  return llvm.memberOfAggregate.test(type);
}

/** LLVM's type for each of ours, made once. */
export class TypeTranslator {
  private readonly types = new Map<Type, native.Type>();
  private readonly sizedTypes = new Map<Type, native.Type>();
  private readonly functionTypes = new Map<Type, native.FunctionType>();

  constructor(
    private readonly bindings: Bindings,
    private readonly context: native.LLVMContext,
    private readonly architecture: string,
    private readonly fail: (message: string) => never,
  ) {}

  of(type: Type): native.Type {
    let known = this.types.get(type);
    if (!known) this.types.set(type, (known = this.create(type)));
    return known;
  }

  /** The type of a value, or of something in memory. */
  sized(type: Type): native.Type {
    let known = this.sizedTypes.get(type);
    if (known) return known;
    known = this.of(type);
    this.sizedTypes.set(type, isSized(type) ? known : this.fail(`needs the size of ${type}, which has none`));
    return known;
  }

  function(type: llvm.LLVMFunctionType): native.FunctionType {
    let known = this.functionTypes.get(type);
    if (known) return known;
    const opaque = [...type.inputs, type.result].find((part) => part instanceof llvm.LLVMStructType && part.isOpaque);
    if (opaque) this.fail(`passes ${opaque} by value, but its size is not known`);
    const inputs = type.inputs.map((input) => this.of(input));
    known = this.bindings.llvm.FunctionType.get(this.of(type.result), inputs, type.isVariadic);
    this.functionTypes.set(type, known);
    return known;
  }

  private create(type: Type): native.Type {
    const { context } = this;
    const { addon, llvm: api } = this.bindings;
    const lack = lackOfType(type, this.architecture);
    if (lack) this.fail(lack);
    // Its back end may crash even on a load of one. The lowering has left only ops that move the bits.
    if (type === type.context.bf16 && this.architecture === "wasm32") return api.Type.getInt16Ty(context);
    if (type instanceof IntegerType && type.isSignless && type.width > 0 && type.width <= MAX_INTEGER_WIDTH)
      return api.Type.getIntNTy(context, type.width);
    if (type instanceof llvm.LLVMPointerType) return addon.pointerType(context, type.addressSpace);
    if (type instanceof llvm.LLVMArrayType) return addon.arrayType(this.of(type.elementType), type.length);
    if (type instanceof llvm.LLVMStructType) return this.createStruct(type);
    if (type instanceof llvm.LLVMFunctionType) return this.function(type);
    if (type instanceof VectorType && llvm.isCompatibleVector(type) && type.elementCount < 2 ** 31)
      return addon.vectorType(this.of(type.elementType), type.elementCount);
    if (llvm.isVoid(type)) return api.Type.getVoidTy(context);
    if (type.kind === "llvm.metadata") return api.Type.getMetadataTy(context);
    if (type.kind === "llvm.ppc_fp128") return api.Type.getPPC_FP128Ty(context);
    const getter = Object.entries(FLOAT_GETTERS).find(([name]) => type instanceof FloatType && type.name === name);
    return getter ? api.Type[getter[1]](context) : this.fail(`uses ${type}, which has no counterpart in LLVM IR`);
  }

  private createStruct({ name, body, isPacked, isOpaque }: llvm.LLVMStructType): native.Type {
    const { addon, llvm: api } = this.bindings;
    const fields = body.map((field) => this.of(field));
    if (name === undefined)
      return isPacked ? addon.packedStructType(this.context, fields) : api.StructType.get(this.context, fields);
    const struct = api.StructType.create(this.context, name);
    if (isPacked) addon.setPackedBody(struct, fields);
    else if (!isOpaque) struct.setBody(fields);
    return struct;
  }
}
