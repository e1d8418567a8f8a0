import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Block,
  CompileError,
  type Context,
  elementTypeOf,
  isPowerOfTwo,
  type OpDefinition,
  type Operation,
  type OpInfo,
  opError,
  type Signature,
  symbolName,
  type Type,
  type Value,
  type View,
} from "../../ir/index.ts";
import type { Addon } from "../addon.ts";
import type { Bindings } from "../bindings.ts";
import { ConstantTranslator } from "./constants.ts";
import { OddVectors } from "./odd-vectors.ts";
import { expandExtremum } from "./old-llvm.ts";
import { TypeTranslator } from "./types.ts";

/** Emits the instructions for one op, and gives its result. */
export type Translate = (op: Operation, emitter: Emitter) => native.Value | undefined;

/** How one kind of op is translated. */
export type Rule = readonly [OpInfo, Translate];

/** A rule that sees its op through the typed view. */
export function rule<S extends Signature>(
  definition: OpDefinition<S>,
  translate: (op: View<S>, emitter: Emitter) => native.Value | undefined,
): Rule {
  return [definition, (op, emitter) => translate(definition.view(op), emitter)];
}

/** An LLVM value, with the type that we know it to have. */
export interface Typed {
  readonly type: Type;
  readonly value: native.Value;
}

/** What a block has become, with a phi for each argument. */
export interface BlockTarget {
  readonly block: native.BasicBlock;
  readonly phis: readonly native.PHINode[];
}

/** The LLVM module under construction, and what each part of the IR has become in it. */
export class Emitter {
  readonly api: Bindings["llvm"];
  readonly addon: Addon;
  readonly builder: native.IRBuilder;
  readonly types: TypeTranslator;
  readonly constants: ConstantTranslator = new ConstantTranslator(this);
  readonly oddVectors: OddVectors = new OddVectors(this);
  readonly ir: Context;
  /** As a triple starts: "x86_64", "aarch64" or "wasm32". */
  readonly architecture: string;
  readonly symbols = new Map<string, { address: native.Constant; addressSpace: number; isDefined: boolean }>();
  /** The values and blocks of the function that is being translated. */
  readonly values = new Map<Value, native.Value>();
  readonly blocks = new Map<Block, BlockTarget>();
  private readonly intrinsics = new Map<string, native.Function | undefined>();
  private insertionBlock: native.BasicBlock | undefined = undefined;

  constructor(
    bindings: Bindings,
    readonly context: native.LLVMContext,
    readonly module: native.Module,
    /** The op that is being translated, where errors point. */
    public op: Operation,
    readonly keepsMathIntrinsics: boolean,
  ) {
    this.api = bindings.llvm;
    this.addon = bindings.addon;
    this.ir = op.context;
    [this.architecture] = module.getTargetTriple().split("-");
    this.builder = new this.api.IRBuilder(context);
    this.types = new TypeTranslator(bindings, context, this.architecture, (message) => this.fail(message));
  }

  /** Refuses the current op, with a message that goes on from its name. */
  fail(message: string): never {
    throw new CompileError(opError(this.op, message));
  }

  /** What a value has become. */
  value(value: Value): native.Value {
    return this.values.get(value) ?? this.fail("uses a value that is not defined before it");
  }

  /** `value`, ready to be cast to `type`. LLVM 14's builder crashes when it folds a float constant to `bf16`. */
  castable(value: Value, type: Type): native.Value {
    const built = this.value(value);
    const isAtRisk = elementTypeOf(type) === this.ir.bf16 && llvm.floats.test(value.type);
    return isAtRisk && built instanceof this.api.Constant ? this.addon.createFreeze(this.builder, built) : built;
  }

  typed(value: Value): Typed {
    return { type: value.type, value: this.value(value) };
  }

  /** An integer constant. */
  immediate(type: Type, bits: bigint | number | boolean): Typed {
    return { type, value: this.constants.of(type, typeof bits === "boolean" ? Number(bits) : bits) };
  }

  /** The address of a function or global, as a pointer of `type`. */
  addressOf(name: string, type: Type): native.Constant {
    const symbol = this.symbols.get(name) ?? this.fail(`names ${symbolName(name)}, which is not in this module`);
    const fits = type instanceof llvm.LLVMPointerType && type.addressSpace === symbol.addressSpace;
    return fits ? symbol.address : this.fail(`takes the address of ${symbolName(name)} as ${type}, in another space`);
  }

  /** The block that instructions go into. */
  get block(): native.BasicBlock {
    return this.insertionBlock ?? this.fail("must be inside a function");
  }

  set block(block: native.BasicBlock) {
    this.insertionBlock = block;
    this.builder.SetInsertPoint(block);
  }

  /** Adds a block to the end of the current function. */
  newBlock(): native.BasicBlock {
    return this.api.BasicBlock.Create(this.context, "", this.block.getParent() ?? undefined);
  }

  /** Calls the overload of an intrinsic that has these types. */
  intrinsic(name: string, result: Type | undefined, args: readonly Typed[]): native.CallInst {
    const inputs = args.map((argument) => argument.type);
    const type = llvm.LLVMFunctionType.get(result ?? llvm.LLVMVoidType.get(this.ir), inputs);
    const key = `${name} ${type.id}`;
    if (!this.intrinsics.has(key))
      this.intrinsics.set(key, this.addon.declareIntrinsic(this.module, name, this.types.function(type)));
    const callee = this.intrinsics.get(key) ?? this.fail(`needs '${name}' as ${type}, which LLVM 14 does not have`);
    return this.builder.CreateCall(
      callee,
      args.map((argument) => argument.value),
    );
  }

  /** Calls an intrinsic whose operands and result all have one type. */
  elementwise(name: string, type: Type, ...args: native.Value[]): native.Value {
    const typed = args.map((value) => ({ type, value }));
    return expandExtremum(this, name, typed) ?? this.intrinsic(name, type, typed);
  }

  /** The fast-math flags of the current op, as `FastMath` bits. */
  get fastMath(): number {
    const attribute = this.op.getAttribute("fastmathFlags");
    const flags = attribute && llvm.FastmathFlagsAttr.decode(attribute);
    return flags?.length ? Number(llvm.FastmathFlags.toNumber(flags)) : 0;
  }

  /** Gives an instruction the fast-math flags of the current op, if it has any. */
  withFastMath<T extends native.Value>(instruction: T): T {
    const { fastMath } = this;
    if (fastMath !== 0) this.addon.setFastMath(instruction, fastMath);
    return instruction;
  }

  /** Sets the alignment of an access, slot or symbol, if one is given. */
  align(target: native.Value, bytes: number | undefined): void {
    if (bytes) this.addon.setAlignment(target, this.checkAlignment(bytes));
  }

  /** `bytes`, if LLVM takes it for an alignment. */
  checkAlignment(bytes: number): number {
    const fits = bytes <= 2 ** 32 && isPowerOfTwo(bytes);
    return fits ? bytes : this.fail(`needs an alignment that is a power of two up to 2^32, but has ${bytes}`);
  }
}
