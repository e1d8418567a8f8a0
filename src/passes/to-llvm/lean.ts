// What `--lower-to-llvm` does differently when it builds an op: it shares constants, and reuses the values that it already has.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Attribute,
  type Block,
  type Builder,
  InsertionPoint,
  IntegerAttr,
  type Operation,
  type Type,
  type Value,
} from "../../ir/index.ts";

/** The index constants at the top of each function, by its entry block. */
type ConstantPools = Map<Block, Map<number, Value>>;

const leanBuilders = new WeakMap<object, ConstantPools>();

/** Makes every builder that works for `converter` lean. */
export function markLean(converter: object): void {
  leanBuilders.set(converter, new Map());
}

function poolsOf(builder: Builder & { readonly converter?: object }): ConstantPools | undefined {
  return builder.converter && leanBuilders.get(builder.converter);
}

/** Whether `builder` makes the least IR that it can, and not the IR that MLIR makes. */
export function isLean(builder: Builder): boolean {
  return poolsOf(builder) !== undefined;
}

/** Calls `build`; or, for a lean builder, gives the constant that it made for the same number at the top of the region. */
export function sharedConstant(builder: Builder, type: Type, number: number, build: () => Value): Value {
  const pools = poolsOf(builder);
  const entry = pools && builder.block.region?.first;
  if (!pools || !entry) return build();
  let pool = pools.get(entry);
  if (!pool) pools.set(entry, (pool = new Map()));
  let constant = pool.get(number);
  if (constant?.type !== type) pool.set(number, (constant = builder.at(InsertionPoint.atStart(entry), build)));
  return constant;
}

/** The integer that an `llvm.mlir.constant` gives `value`. */
export function knownInteger(value: Value): bigint | undefined {
  const attribute = llvm.ConstantOp.producerOf(value)?.value;
  return attribute instanceof IntegerAttr ? attribute.value : undefined;
}

/** Erases the `constants`, given in the order of the IR, that are unused or that repeat one in the entry block of their region. */
export function mergeConstants(constants: readonly Operation[]): void {
  let entry: Block | undefined;
  const known = new Map<Attribute, Value>();
  for (const op of constants) {
    if (!op.block) continue;
    const { value, res } = llvm.ConstantOp.view(op);
    if (op.parentRegion?.first !== entry) known.clear();
    entry = op.parentRegion?.first;
    const twin = known.get(value);
    if (twin?.type === res.type) res.replaceAllUsesWith(twin);
    if (!res.hasUses) op.erase();
    else if (op.block === entry) known.set(value, res);
  }
}
