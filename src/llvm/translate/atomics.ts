import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { elementWidth, IntegerType, type Type, VectorType, type ViewOf } from "../../ir/index.ts";
import type { AtomicOperation, AtomicOrdering } from "../addon.ts";
import { type Emitter, type Rule, rule } from "./emitter.ts";
import { finishAccess } from "./memory.ts";

type Update = (emitter: Emitter, type: Type, old: native.Value, operand: native.Value) => native.Value;

function viaIntrinsic(name: string): Update {
  return (emitter, type, old, operand) => emitter.elementwise(name, type, old, operand);
}

/** What each operation stores, for those that LLVM 14 lacks on some or all types. */
const UPDATES: Partial<Record<llvm.AtomicBinOp, Update>> = {
  xchg: (_emitter, _type, _old, operand) => operand,
  fadd: ({ builder }, _, old, operand) => builder.CreateFAdd(old, operand),
  fsub: ({ builder }, _, old, operand) => builder.CreateFSub(old, operand),
  fmax: viaIntrinsic("llvm.maxnum"),
  fmin: viaIntrinsic("llvm.minnum"),
  fmaximum: viaIntrinsic("llvm.maximum"),
  fminimum: viaIntrinsic("llvm.minimum"),
  usub_sat: viaIntrinsic("llvm.usub.sat"),
  usub_cond: ({ builder: b }, _, old, operand) =>
    b.CreateSelect(b.CreateICmpUGE(old, operand), b.CreateSub(old, operand), old),
  uinc_wrap: ({ builder: b, constants }, type, old, limit) =>
    b.CreateSelect(b.CreateICmpUGE(old, limit), constants.of(type, 0), b.CreateAdd(old, constants.of(type, 1))),
  udec_wrap({ builder: b, constants }, type, old, limit) {
    const wraps = b.CreateOr(b.CreateICmpEQ(old, constants.of(type, 0)), b.CreateICmpUGT(old, limit));
    return b.CreateSelect(wraps, limit, b.CreateSub(old, constants.of(type, 1)));
  },
};

const OPERATIONS: readonly AtomicOperation[] = [
  ...(["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub"] as const),
];

/** The verifier has made sure that the op is atomic. */
function ordered(ordering: llvm.AtomicOrdering): AtomicOrdering {
  return ordering === "not_atomic" ? "monotonic" : ordering;
}

/** Retries `cmpxchg` on the bits of the value until no other thread has come between the read and the write. */
function emitRetryLoop(rmw: ViewOf<typeof llvm.AtomicRMWOp>, update: Update, emitter: Emitter): native.Value {
  const { addon, builder, types } = emitter;
  const { type } = rmw.val;
  const [address, scope] = [emitter.value(rmw.ptr), rmw.syncscope ?? ""];
  const width = elementWidth(type) * (llvm.laneCount(type) ?? 1);
  if ((width & (width - 1)) !== 0) emitter.fail(`cannot update ${type} atomically: its size is no power of two`);
  const bits = types.of(width > 0 ? IntegerType.get(emitter.ir, width) : type);

  const first = builder.CreateLoad(bits, address);
  addon.setAtomic(first, "monotonic", scope);
  emitter.align(first, rmw.alignment ?? width / 8);
  const [before, loop, after] = [emitter.block, emitter.newBlock(), emitter.newBlock()];
  builder.CreateBr(loop);

  emitter.block = loop;
  const seen = builder.CreatePHI(bits, 2);
  const old = builder.CreateBitCast(seen, types.of(type));
  const updated = builder.CreateBitCast(update(emitter, type, old, emitter.value(rmw.val)), bits);
  const exchange = addon.createCmpXchg(
    builder,
    address,
    seen,
    updated,
    ordered(rmw.ordering),
    "monotonic",
    scope,
    true,
  );
  finishAccess(emitter, exchange, rmw);
  seen.addIncoming(first, before);
  seen.addIncoming(builder.CreateExtractValue(exchange, [0]), loop);
  builder.CreateCondBr(builder.CreateExtractValue(exchange, [1]), after, loop);
  emitter.block = after;
  return old;
}

/** The rules for atomic updates and fences. */
export const atomicRules: readonly Rule[] = [
  rule(llvm.AtomicRMWOp, (rmw, e) => {
    const { bin_op, ptr, val, ordering, syncscope = "" } = rmw;
    const operation = OPERATIONS.find((name) => name === bin_op.replace(/^_/, ""));
    const isPlain = !val.is(VectorType) && !val.is(llvm.LLVMPointerType) && elementWidth(val.type) !== 80;
    if (!operation || !isPlain) return emitRetryLoop(rmw, UPDATES[bin_op] ?? e.fail(`cannot update ${val.type}`), e);
    const update = e.addon.createAtomicRMW(
      e.builder,
      operation,
      e.value(ptr),
      e.value(val),
      ordered(ordering),
      syncscope,
    );
    return finishAccess(e, update, rmw);
  }),
  rule(llvm.AtomicCmpXchgOp, (exchange, e) => {
    const [ptr, cmp, val] = exchange.op.operands.map((operand) => e.value(operand));
    const [onSuccess, onFailure] = [exchange.success_ordering, exchange.failure_ordering].map(ordered);
    const { syncscope = "", weak } = exchange;
    return finishAccess(
      e,
      e.addon.createCmpXchg(e.builder, ptr, cmp, val, onSuccess, onFailure, syncscope, weak),
      exchange,
    );
  }),
  rule(llvm.FenceOp, ({ ordering, syncscope = "" }, e) => e.addon.createFence(e.builder, ordered(ordering), syncscope)),
];
