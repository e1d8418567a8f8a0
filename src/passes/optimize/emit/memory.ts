// The memory that a schedule adds to a program.
import * as memref from "../../../dialects/memref/index.ts";
import {
  type Builder,
  DenseElementsAttr,
  InsertionPoint,
  type MemRefType,
  type Operation,
  TensorType,
  type Value,
} from "../../../ir/index.ts";
import { symbolsNamedBy } from "../../analysis/calls.ts";
import type { Table } from "../../analysis/loops/nest.ts";
import { eraseDeadOps } from "../../framework/rewrite/erase-dead.ts";
import type { Planning } from "../schedule/planning.ts";

/** No vector then crosses a cache line. */
const ALIGNMENT = 64;

/** A buffer on the stack. */
export function scratchMemory(b: Builder, type: MemRefType): Value<MemRefType> {
  return b.value(memref.AllocaOp, { memref: type, alignment: ALIGNMENT });
}

/** Builds `body` in a scope at whose end its scratch memory is given back. */
export function inScope(b: Builder, body: () => void): void {
  const bodyRegion = b.region([], () => {
    body();
    b.create(memref.AllocaScopeReturnOp, {});
  });
  b.create(memref.AllocaScopeOp, { bodyRegion });
}

/** Adds a table to the module as a constant global, and gives its buffer. */
export function tableMemory(b: Builder, { buffer: { type }, bytes }: Table, { nest, symbols }: Planning): Value {
  const table = symbols?.around(nest.op);
  if (!table) throw new Error("a table is planned only where it has a module to go in");
  const name = table.freshName("__packed");
  const initial_value = DenseElementsAttr.fromBytes(TensorType.get(type.shape, type.elementType), bytes());
  const parts = {
    sym_name: name,
    sym_visibility: "private",
    type,
    initial_value,
    constant: true,
    alignment: ALIGNMENT,
  };
  table.add(b.at(InsertionPoint.atStart(table.op.regions[0].entry), () => b.create(memref.GlobalOp, parts)).op);
  return b.value(memref.GetGlobalOp, { name, result: type });
}

/** Erases the private constants of a module that nothing reads, as happens to one that has been packed. */
export function eraseUnreadConstants(module: Operation): void {
  const isAddress = (op: Operation): boolean =>
    op.info === memref.GetGlobalOp || memref.ViewLike.isImplementedBy(op.info);
  const addresses: Operation[] = [];
  module.walk((op) => void (isAddress(op) && addresses.push(op)));
  eraseDeadOps(addresses, isAddress);
  const named = new Set<string>();
  module.walk((op) => {
    for (const { path } of symbolsNamedBy(op)) named.add(path[0]);
  });
  for (const op of module.regions[0].entry.ops) {
    const global = memref.GlobalOp.match(op);
    if (global?.constant && global.sym_visibility === "private" && !named.has(global.sym_name)) op.erase();
  }
}
