import * as arith from "../../../dialects/arith/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  elementWidth,
  InsertionPoint,
  IntegerAttr,
  IntegerType,
  NO_MATCH,
  powerOfTwoCeiling,
  type Type,
  type Value,
} from "../../../ir/index.ts";
import { unrealizedCast } from "../../framework/conversion/index.ts";
import { elementAddress } from "../addressing.ts";
import { blockBefore, splitBlock, whileLoop } from "../blocks.ts";
import { sharedVariable } from "../declarations.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { compare, extractValue, integerConstant, jump, load, resizeInteger, store } from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";

/** The updates that `llvm.atomicrmw` has. */
const OPERATIONS: Partial<Record<arith.AtomicRMWKind, llvm.AtomicBinOp>> = {
  assign: "xchg",
  addi: "add",
  andi: "_and",
  ori: "_or",
  xori: "_xor",
  maxs: "max",
  mins: "min",
  maxu: "umax",
  minu: "umin",
  addf: "fadd",
  maximumf: "fmaximum",
  minimumf: "fminimum",
  maxnumf: "fmax",
  minnumf: "fmin",
};

/** The widest compare-exchange that processors have. */
const WIDEST_WORD = 128;

/** Computes an element's new value, at the end of a block. It may add blocks. */
type Update = (current: Value) => Value;

/** The integer that fills the memory of an element: `i8` for `i1`, and `i128` for `f80`. */
function wordFor(type: Type): IntegerType {
  return IntegerType.get(type.context, powerOfTwoCeiling(Math.max(8, elementWidth(type))));
}

function bitcast(rewriter: LLVMRewriter, arg: Value, res: Type): Value {
  return arg.type === res ? arg : rewriter.value(llvm.BitcastOp, { arg, res });
}

/**
 * Tries `update` until no other thread comes in between, and gives the element that it replaced. Only words can be
 * compared and exchanged, and comparing bits is also what ends the loop for a NaN.
 */
function compareExchangeLoop(rewriter: LLVMRewriter, ptr: Value, type: Type, update: Update): Value {
  const word = wordFor(type);
  const bits = IntegerType.get(type.context, elementWidth(type));
  const elementIn = (value: Value): Value => bitcast(rewriter, resizeInteger(rewriter, value, bits, "unsigned"), type);

  const exit = splitBlock(rewriter);
  const loop = blockBefore(rewriter, exit, [word]);
  jump(rewriter, loop, [load(rewriter, word, ptr)]);
  rewriter.point = InsertionPoint.atEnd(loop);
  const [cmp] = loop.arguments;
  const val = resizeInteger(rewriter, bitcast(rewriter, update(elementIn(cmp)), bits), word, "unsigned");
  const outcome = rewriter.value(llvm.AtomicCmpXchgOp, {
    ptr,
    cmp,
    val,
    success_ordering: "acq_rel",
    failure_ordering: "monotonic",
  });
  const [found, condition] = [0, 1].map((field) => extractValue(rewriter, outcome, [field]));
  rewriter.create(llvm.CondBrOp, { condition, trueDest: exit, falseDest: loop, falseDestOperands: [found] });
  rewriter.point = InsertionPoint.atStart(exit);
  return elementIn(found);
}

/** What is too wide for any instruction is updated under one lock, which all modules share. */
function updateUnderLock(rewriter: LLVMRewriter, address: Value, type: Type, update: Update): Value {
  const { i32 } = rewriter.context;
  const ptr = sharedVariable(rewriter, "_memref_llvm_atomic_lock", IntegerAttr.get(i32, 0));
  const [free, taken] = [0, 1].map((state) => integerConstant(rewriter, i32, state));
  const exchange = (val: Value): Value =>
    rewriter.value(llvm.AtomicRMWOp, { bin_op: "xchg", ptr, val, ordering: "acq_rel" });
  whileLoop(
    rewriter,
    [],
    () => compare(rewriter, "eq", exchange(taken), taken),
    () => [],
  );
  const current = load(rewriter, type, address);
  store(rewriter, update(current), address);
  exchange(free);
  return current;
}

function updateAtomically(rewriter: LLVMRewriter, address: Value, type: Type, update: Update): Value {
  if (elementWidth(type) <= WIDEST_WORD) return compareExchangeLoop(rewriter, address, type, update);
  // An update may add blocks, so it needs the end of one.
  const exit = splitBlock(rewriter);
  const previous = updateUnderLock(rewriter, address, type, update);
  jump(rewriter, exit);
  return previous;
}

/** One `llvm.atomicrmw` where LLVM has the update for the type, and a loop otherwise. */
export const lowerAtomicRMW = llvmPattern(
  memref.AtomicRMWOp,
  (atomic, { value, memref: buffer, indices }, rewriter) => {
    const { kind, value: original } = atomic;
    const bin_op = OPERATIONS[kind];
    // MLIR has no lowering of the products here.
    if (!bin_op && rewriter.converter.options.imitateUpstream) return NO_MATCH;
    const ptr = elementAddress(rewriter, atomic.memref.type, new MemRefDescriptor(buffer), indices);
    const width = elementWidth(value.type);
    // A float that LLVM lacks has become an integer.
    const isNative = original.type === value.type || kind === "assign";
    const isEmulated = value.type === rewriter.context.bf16 && rewriter.converter.options.target?.lacksBF16;
    if (bin_op && isNative && !isEmulated && width <= 64 && width === wordFor(value.type).width) {
      rewriter.replaceWithNew(atomic, llvm.AtomicRMWOp, { bin_op, ptr, val: value, ordering: "acq_rel" });
      return;
    }
    const update: Update = (current) => {
      if (kind === "assign") return value;
      const element = isNative ? current : unrealizedCast(rewriter, original.type, [current]);
      return rewriter.remapped(arith.combine(rewriter, kind, element, original));
    };
    rewriter.replace(atomic, updateAtomically(rewriter, ptr, value.type, update));
  },
);

/** The body, which may be several blocks by now, becomes that of a compare-exchange loop. */
export const lowerGenericAtomicRMW = llvmPattern(
  memref.GenericAtomicRMWOp,
  (atomic, { memref: buffer, indices }, rewriter) => {
    const { atomic_body: body } = atomic;
    const type = rewriter.convertType(atomic.result.type);
    const [end, ...otherEnds] = body.blocks.flatMap((block) => memref.AtomicYieldOp.match(block.last) ?? []);
    if (!end || otherEnds.length > 0) return NO_MATCH;
    const inlineBody = (current: Value): Value => {
      const { block, point } = rewriter;
      const { entry } = body;
      block.region?.takeBlocks(body, block.next);
      rewriter.inlineBlock(entry, point, [current]);
      const updated = rewriter.remapped(end.result);
      rewriter.point = InsertionPoint.before(end.op);
      rewriter.erase(end);
      return updated;
    };
    const ptr = elementAddress(rewriter, atomic.memref.type, new MemRefDescriptor(buffer), indices);
    rewriter.replace(atomic, updateAtomically(rewriter, ptr, type, inlineBody));
  },
);
