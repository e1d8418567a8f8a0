// LLVM takes more than twice as long over a function of twice the size, and a net repeats its layers. So the nests of a
// large function become functions of their own, and those that come out the same become one.
import * as func from "../../dialects/func/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import {
  ArrayAttr,
  Builder,
  DictionaryAttr,
  FunctionType,
  IRMapping,
  isConstantOp,
  isScalarType,
  MemRefType,
  type Operation,
  StringAttr,
  SymbolTable,
  typesOf,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import { inputsOf } from "../analysis/loops/nest.ts";
import { definePass } from "../framework/pass.ts";
import { OpEquivalence } from "../simplify/op-equivalence.ts";

type Nest = ViewOf<typeof scf.ExecuteRegionOp>;

/** A function with fewer nests keeps them. */
const FEWEST_NESTS = 4;
const COLD = "cold";

/** Builds `body` as an `scf.execute_region` that `outline-nests` may make a function of. A cold one is compiled for size. */
export function buildNest(b: Builder, body: () => scf.Yielded, isCold = false): readonly Value[] {
  const region = b.region([], () => void b.create(scf.YieldOp, { results: body() ?? [] }));
  const attributes = DictionaryAttr.get(b.context, isCold ? [[COLD, b.context.unit]] : []);
  return b.create(scf.ExecuteRegionOp, {
    region,
    results: typesOf(region.entry.last?.operands ?? []),
    no_inline: true,
    attributes,
  }).op.results;
}

const isCold = ({ op }: Nest): boolean => op.getAttribute(COLD) !== undefined;

function isPassable({ type }: Value): boolean {
  return isScalarType(type) || (type instanceof MemRefType && type.strided !== undefined);
}

/** The nests inside `root`, inner ones first. */
function nestsIn(root: Operation): Nest[] {
  const nests: Nest[] = [];
  root.walkPostOrder((op) => {
    const nest = scf.ExecuteRegionOp.match(op);
    if (nest?.no_inline && nest.region.hasOneBlock) nests.push(nest);
  });
  return nests;
}

class Outliner {
  private readonly table: SymbolTable;
  /** The functions made so far, by their type and size. */
  private readonly made = new Map<string, ViewOf<typeof func.FuncOp>[]>();

  constructor(module: Operation) {
    this.table = new SymbolTable(module);
  }

  /** The function that is `candidate` in all but name; the candidate itself if it is the first. */
  private unique(candidate: ViewOf<typeof func.FuncOp>, size: number): ViewOf<typeof func.FuncOp> {
    const key = `${size} ${candidate.function_type}`;
    const similar = this.made.get(key) ?? [];
    const { sym_name } = candidate;
    for (const twin of similar) {
      candidate.sym_name = twin.sym_name;
      if (!new OpEquivalence().equal(candidate.op, twin.op)) continue;
      candidate.op.erase();
      return twin;
    }
    candidate.sym_name = sym_name;
    this.table.add(candidate.op);
    this.made.set(key, [candidate, ...similar.slice(0, 15)]);
    return candidate;
  }

  outline(nest: Nest, caller: ViewOf<typeof func.FuncOp>): void {
    const { op, region } = nest;
    const { context } = op;
    let size = 0;
    // Layers differ in their weights, so those are arguments.
    op.walkPostOrder((inner) => (inner.info === memref.GetGlobalOp ? inner.moveBefore(op) : void size++));
    const inputs = [...new Set(inputsOf(op))];
    const constants = inputs.flatMap(({ definingOp }) => (definingOp && isConstantOp(definingOp) ? definingOp : []));
    const operands = inputs.filter(({ definingOp }) => !definingOp || !isConstantOp(definingOp));
    if (![...operands, ...op.results].every(isPassable)) return;

    const b = Builder.before(caller.op);
    b.loc = op.loc;
    const body = b.region(typesOf(operands), (parameters) => {
      const mapping = new IRMapping(operands, parameters);
      for (const constant of constants) b.clone(constant, mapping);
      region.walk((inner) => {
        for (let use = inner.firstOperand; use; use = use.nextOperand)
          if (mapping.has(use.value)) use.set(mapping.lookup(use.value));
      });
      for (const inner of region.entry.ops.slice(0, -1)) b.insert(inner);
      b.create(func.ReturnOp, { operands: region.entry.last?.operands });
    });
    const passthrough = ArrayAttr.get(context, [StringAttr.get(context, COLD)]);
    const candidate = b.create(func.FuncOp, {
      sym_name: this.table.freshName(`${caller.sym_name}.${isCold(nest) ? "fallback" : "nest"}`),
      sym_visibility: "private",
      function_type: FunctionType.get(context, typesOf(operands), typesOf(op.results)),
      no_inline: true,
      attributes: DictionaryAttr.get(context, isCold(nest) ? [["passthrough", passthrough]] : []),
      body,
    });
    const callee = this.unique(candidate, size).sym_name;
    const call = Builder.before(op).create(func.CallOp, { callee, operands, results: typesOf(op.results) });
    for (const result of op.results) result.replaceAllUsesWith(call.results[result.index]);
    op.erase();
  }
}

export const outlineNests = definePass("outline-nests", {
  summary:
    "Makes functions of the nests that schedule-loops left in a large function, one for all that are the same, and of cold fallbacks.",
  anchor: "builtin.module",
  run(module) {
    const outliner = new Outliner(module);
    for (const caller of module.regions[0].entry.ops.flatMap((op) => func.FuncOp.match(op) ?? [])) {
      const nests = nestsIn(caller.op);
      const isLarge = nests.filter((nest) => !isCold(nest)).length >= FEWEST_NESTS;
      for (const nest of nests) if (isLarge || isCold(nest)) outliner.outline(nest, caller);
    }
  },
});
