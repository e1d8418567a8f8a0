// The two ways for a function to come by an arena.
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  Builder,
  DenseElementsAttr,
  exitsOf,
  InsertionPoint,
  MemRefType,
  type SymbolTables,
  TensorType,
  type Value,
} from "../../../ir/index.ts";
import type { Func } from "../../analysis/calls.ts";

/** What an arena must be like. */
export interface Room {
  readonly size: number;
  readonly alignment: number;
}

/** A builder at the start of a function. */
export function builderAtEntry({ op, body }: Func): Builder {
  return new Builder(op.context, InsertionPoint.atStart(body.entry), op.loc);
}

function allocate(b: Builder, { size, alignment }: Room): Value {
  return b.value(memref.AllocOp, { memref: MemRefType.get([size], b.context.i8), alignment });
}

/** An arena that each call allocates and frees. */
export function heapArena(owner: Func, room: Room): Value {
  const arena = allocate(builderAtEntry(owner), room);
  for (const exit of exitsOf(owner.body)) Builder.before(exit).create(memref.DeallocOp, { memref: arena });
  return arena;
}

/**
 * An arena whose pages stay mapped from one call to the next. It is a global, so it needs no runtime, and goes with the
 * code. A call that finds it taken, by another thread or further up its own stack, allocates one instead.
 */
export function keptArena(owner: Func, room: Room, symbols: SymbolTables): Value {
  const b = builderAtEntry(owner);
  const { i8, i32, unit } = b.context;
  const table = symbols.around(owner.op);
  const define = (suffix: string, type: MemRefType, initial_value: DenseElementsAttr | typeof unit): Value => {
    const name = table?.freshName(`${owner.sym_name}.${suffix}`) ?? suffix;
    const parts = { sym_name: name, sym_visibility: "private", type, initial_value, alignment: room.alignment };
    table?.add(Builder.before(owner.op).create(memref.GlobalOp, parts).op);
    return b.value(memref.GetGlobalOp, { name, result: type });
  };
  const kept = define("arena", MemRefType.get([room.size], i8), unit);
  const flag = define(
    "arena_taken",
    MemRefType.get([], i32),
    DenseElementsAttr.fromBits(TensorType.get([], i32), [0n]),
  );
  const exchange = (at: Builder, state: number): Value =>
    at.value(memref.AtomicRMWOp, { kind: "assign", value: arith.constant(at, i32, state), memref: flag, indices: [] });

  const isOurs = b.value(arith.CmpIOp, { predicate: "eq", lhs: exchange(b, 1), rhs: arith.constant(b, i32, 0) });
  const [arena] = scf.buildIf(
    b,
    isOurs,
    () => [kept],
    () => [allocate(b, room)],
  ).results;
  for (const exit of exitsOf(owner.body).map(Builder.before))
    scf.buildIf(
      exit,
      isOurs,
      () => void exchange(exit, 0),
      () => void exit.create(memref.DeallocOp, { memref: arena }),
    );
  return arena;
}
