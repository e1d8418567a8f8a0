// Since version 20, LLVM's x86 back end takes the middle of any vector to be the start of a register. So lanes 6 to 9 of
// a `<12 x i64>`, taken by shuffles or one by one, come out as lanes 4 to 7. Lanes are therefore taken from a copy whose
// length is a power of two, behind a fence that makes no code but that LLVM does not look through.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { isPowerOfTwo, powerOfTwoCeiling, tabulate, type Value, VectorType } from "../../ir/index.ts";
import { bitWidthOf, X86_64 } from "../../target/index.ts";
import { llvmVersion } from "../library.ts";
import type { Emitter, Typed } from "./emitter.ts";

/** The fault takes two halves of a register, of 128 bits each, that start in the middle of the vector. */
const FEWEST_BITS = 6 * 128;

function pad(emitter: Emitter, value: native.Value, type: VectorType, laneWidth: number): Typed {
  const { addon, builder, ir, types } = emitter;
  const count = powerOfTwoCeiling(type.elementCount);
  const mask = tabulate(count, (i) => (i < type.elementCount ? i : -1));
  const padded = type.with({ shape: [count] });
  const wide = addon.createShuffleVector(builder, value, value, mask);
  // Only floats can be fenced. The padding is frozen, since a float is poison if any part of it is.
  const floats = VectorType.get([(count * laneWidth) / 32], ir.f32);
  const holdsPointers = type.elementType instanceof llvm.LLVMPointerType;
  const numbers = types.of(holdsPointers ? padded.with({ elementType: ir.i64 }) : padded);
  const frozen = addon.createFreeze(builder, holdsPointers ? builder.CreatePtrToInt(wide, numbers) : wide);
  const fenced = emitter.elementwise("llvm.arithmetic.fence", floats, builder.CreateBitCast(frozen, types.of(floats)));
  const result = builder.CreateBitCast(fenced, numbers);
  return { type: padded, value: holdsPointers ? builder.CreateIntToPtr(result, types.of(padded)) : result };
}

/** Keeps one padded copy of a vector for each block. */
export class OddVectors {
  private readonly padded = new Map<Value, Typed>();
  private block: native.BasicBlock | undefined = undefined;

  constructor(private readonly emitter: Emitter) {}

  /** A vector that starts with the lanes of `vector`, and from which they can safely be taken. */
  source(vector: Value): Typed {
    const { emitter } = this;
    const original = emitter.typed(vector);
    const { type, value } = original;
    if (!(type instanceof VectorType) || isPowerOfTwo(type.elementCount)) return original;
    const laneWidth = bitWidthOf(type.elementType, X86_64.dataLayout);
    const isAtRisk = isPowerOfTwo(laneWidth) && laneWidth >= 8 && laneWidth * type.elementCount >= FEWEST_BITS;
    if (!isAtRisk || emitter.architecture !== "x86_64" || llvmVersion() < 20) return original;

    if (this.block !== emitter.block) this.padded.clear();
    this.block = emitter.block;
    const padded = this.padded.get(vector) ?? pad(emitter, value, type, laneWidth);
    this.padded.set(vector, padded);
    return padded;
  }
}
