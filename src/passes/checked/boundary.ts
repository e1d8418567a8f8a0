// Only checked code understands handles. So wherever a memref leaves the module, or is freed, it gets its true
// allocated pointer back: C and JavaScript see the same descriptors as they do without checks.
import * as checked from "../../dialects/checked/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import {
  Builder,
  FunctionType,
  isMemRefType,
  type Operation,
  Region,
  SymbolTable,
  type Type,
  UnrealizedConversionCastOp,
  type Use,
  visibilityOf,
} from "../../ir/index.ts";
import { type Func, isVisible } from "../analysis/calls.ts";
import { isBorrower } from "../analysis/escape.ts";

function untrack(uses: readonly Use[], handover: checked.Handover): void {
  for (const use of uses) {
    if (!isMemRefType(use.value.type)) continue;
    const b = Builder.before(use.owner);
    use.set(b.value(checked.UntrackOp, { source: use.value, handover, place: checked.placeOf(b.loc) }));
  }
}

/** Whether a value of this type lets its holder get at more memrefs: by calling it, or by loading them. */
function leadsToMemRefs(type: Type): boolean {
  return type instanceof FunctionType || (isMemRefType(type) && isMemRefType(type.elementType));
}

/** The types of the values that `op` shows to other code. */
function typesShownBy(op: Operation): readonly Type[] {
  const function_ = func.FuncOp.match(op);
  if (function_)
    return isVisible(function_) ? [...function_.function_type.inputs, ...function_.function_type.results] : [];
  if (op.info === UnrealizedConversionCastOp) return [...op.operands, ...op.results].map(({ type }) => type);
  const global = memref.GlobalOp.match(op);
  return global && visibilityOf(op) === "public" ? [global.type] : [];
}

/** Moves the body of `outer` to a private function, which it then calls. The module's own calls can keep their handles. */
function split(outer: Func, sym_name: string): Operation {
  const b = Builder.before(outer.op);
  const { function_type, no_inline } = outer;
  const body = new Region();
  body.takeBlocks(outer.body);
  const inner = b.create(func.FuncOp, { sym_name, function_type, sym_visibility: "private", no_inline, body });
  const entry = b.createBlock(outer.body);
  const operands = body.entry.arguments.map(({ type, loc }) => entry.addArgument(type, loc));
  const { results } = b.create(func.CallOp, { callee: sym_name, operands, results: function_type.results });
  b.create(func.ReturnOp, { operands: results });
  return inner.op;
}

/** The caller owns the results. Their records can go, unless the module may have kept the memrefs in memory. */
function handOverResults({ body }: Func, mayKeep: boolean): void {
  for (const { last } of body.blocks) {
    if (last?.info !== func.ReturnOp) continue;
    const buffers = last.operands.filter(({ type }) => isMemRefType(type));
    untrack(last.operandUses, "return");
    const b = Builder.before(last);
    if (!mayKeep) for (const source of buffers) b.create(checked.UntrackOp, { source, handover: "forget", place: "" });
  }
}

/** Puts a `checked.untrack` wherever a memref leaves `module` or is freed. */
export function guardBoundary(module: Operation): void {
  const symbols = new SymbolTable(module);
  const ops: Operation[] = [];
  module.walk((op) => ops.push(op));
  const isPorous = ops.some((op) => typesShownBy(op).some(leadsToMemRefs));
  const stores = ops.filter((op) => op.info === memref.StoreOp && isMemRefType(op.operand(0).type));
  const calls = ops.flatMap((op) => func.CallOp.match(op) ?? []);
  const constants = ops.flatMap((op) => func.ConstantOp.match(op) ?? []);
  const isImported = (name: string): boolean => func.FuncOp.match(symbols.lookup(name))?.body.isEmpty ?? false;
  // A function value that may come from outside, or go there, takes and gives true pointers.
  const hasOpenPointers = isPorous || constants.some(({ value }) => isImported(value));

  for (const { op, callee } of calls)
    if (isImported(callee)) untrack(op.operandUses, isBorrower(callee) ? "lend" : "share");
  if (isPorous) for (const store of stores) untrack(store.operandUses.slice(0, 1), "share");
  for (const op of ops) {
    if (op.info === memref.DeallocOp) untrack(op.operandUses, "free");
    if (op.info === UnrealizedConversionCastOp || (hasOpenPointers && op.info === func.CallIndirectOp))
      untrack(op.operandUses, "share");
  }

  const pointedAt = new Set(constants.map(({ value }) => value));
  const called = new Set(calls.map(({ callee }) => callee));
  const renamed = new Map<string, string>();
  for (const outer of ops.flatMap((op) => func.FuncOp.match(op) ?? [])) {
    const name = outer.sym_name;
    const isOpen = isVisible(outer) || (hasOpenPointers && pointedAt.has(name));
    if (!isOpen || outer.body.isEmpty || !outer.function_type.results.some(isMemRefType)) continue;
    if (called.has(name) || pointedAt.has(name)) {
      const innerName = symbols.freshName(`${name}.checked`);
      symbols.add(split(outer, innerName));
      renamed.set(name, innerName);
    }
    handOverResults(outer, stores.length > 0 && !isPorous);
  }
  for (const call of calls) call.callee = renamed.get(call.callee) ?? call.callee;
  if (!hasOpenPointers)
    for (const constant of constants) constant.value = renamed.get(constant.value) ?? constant.value;
}
