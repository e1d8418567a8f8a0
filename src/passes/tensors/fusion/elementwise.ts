// Computes the elements of a tensor where they are read, so that the tensor is never made. Whatever only moves elements,
// such as a transpose, a broadcast or a fill, becomes part of its consumers' indexing maps.
import * as arith from "../../../dialects/arith/index.ts";
import * as linalg from "../../../dialects/linalg/index.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  AffineExpr,
  type AffineMap,
  Builder,
  constantOf,
  DenseElementsAttr,
  DestinationLike,
  IRMapping,
  isEffectFree,
  isScalarType,
  isTriviallyDead,
  type Operation,
  TensorType,
  tabulate,
  type Value,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import { Draft } from "./draft.ts";

/** A fused body takes in no more ops and operands than this. */
const MOST_ABSORBED = 160;

/** `op` as a structured op, if all its containers are tensors. */
export function onTensors(op: Operation | undefined): linalg.StructuredModel | undefined {
  const model = linalg.Structured.of(op);
  const isTensor = ({ type }: Value): boolean => type instanceof TensorType || !linalg.isContainer(type);
  return op?.resultCount && op.operands.every(isTensor) ? model : undefined;
}

/** The op that computes each element of `value` by itself, if one does. */
function producerOf(value: Value): linalg.StructuredModel | undefined {
  const model = onTensors(value.definingOp);
  const isElementwise = model?.outputs.length === 1 && model.maps[model.inputs.length].isPermutation;
  return isElementwise && model.body.ops.every(isEffectFree) ? model : undefined;
}

const onlyMoves = ({ body }: linalg.StructuredModel): boolean => body.first === body.last;

/** Whether one structured op is all that uses `source`, as an input and through one map. */
function isReadOnce(source: Value): boolean {
  const reader = source.firstUse?.owner;
  for (let use = source.firstUse; use; use = use.next) if (use.owner !== reader) return false;
  const { inputs = [], outputs = [source], maps = [] } = linalg.Structured.of(reader) ?? {};
  const own = maps.filter((_, i) => inputs[i] === source);
  return !outputs.includes(source) && own.every((map) => map.equals(own[0]));
}

function splatElement(value: Value): DenseElementsAttr | undefined {
  const constant = constantOf(value);
  return constant instanceof DenseElementsAttr && constant.isSplat && isScalarType(constant.type.elementType)
    ? constant
    : undefined;
}

/** Fuses into one consumer. */
class Fusion {
  private readonly draft: Draft;
  private budget = MOST_ABSORBED;

  constructor(
    private readonly op: Operation,
    private readonly model: linalg.StructuredModel,
  ) {
    this.draft = new Draft(op, model);
  }

  /** The producer of `source`, if it can be run for the element at `map` and no element would be computed twice. */
  private absorbable(source: Value, map: AffineMap, isExclusive: boolean): linalg.StructuredModel | undefined {
    const producer = producerOf(source);
    if (!producer || this.budget < producer.maps.length + producer.body.ops.length) return undefined;
    if (onlyMoves(producer)) return producer;
    const isOnlyReader = isExclusive && isReadOnce(source);
    return isOnlyReader && map.isPermutation && source.block === this.op.block ? producer : undefined;
  }

  get isPossible(): boolean {
    const { inputs, maps, body } = this.model;
    return inputs.some(
      (input, i) => body.arguments[i].hasUses && (splatElement(input) || this.absorbable(input, maps[i], true)),
    );
  }

  /** The element of `source` at `map`. With `isExclusive`, the op that reads it will be gone. */
  private element(source: Value, map: AffineMap, isExclusive: boolean): Value {
    const splat = splatElement(source);
    if (splat) return arith.materialize(this.draft.b, splat.at(0));
    const producer = this.absorbable(source, map, isExclusive);
    if (!producer) return this.draft.read(source, map.results);
    this.budget -= producer.maps.length + producer.body.ops.length;
    const positions = producer.maps[producer.inputs.length].projectedDims ?? [];
    const counters = map.withResults(positions.map((_, loop) => map.results[positions.indexOf(loop)]));
    const isGone = isExclusive && isReadOnce(source);
    return this.inline(producer, counters, isGone)[0];
  }

  /** Copies the body of `model`, with `counters` giving its loops in terms of the consumer's. */
  private inline(model: linalg.StructuredModel, counters: AffineMap, isExclusive: boolean): Value[] {
    const { b, outputs } = this.draft;
    const mapping = new IRMapping();
    const operands = [...model.inputs, ...model.outputs];
    for (const [i, argument] of model.body.arguments.entries()) {
      if (!argument.hasUses) continue;
      const twin = operands.findIndex(
        (each, j) =>
          each === operands[i] && model.maps[j].equals(model.maps[i]) && mapping.has(model.body.arguments[j]),
      );
      if (model === this.model && i >= model.inputs.length) mapping.map(argument, outputs[i - model.inputs.length]);
      else if (twin >= 0) mapping.map(argument, mapping.lookup(model.body.arguments[twin]));
      else mapping.map(argument, this.element(operands[i], model.maps[i].compose(counters), isExclusive));
    }
    for (const inner of model.body.ops.slice(0, -1)) {
      const index = linalg.IndexOp.match(inner);
      const counter = index && counters.results[index.dim];
      if (index && counter?.isDim()) mapping.map(index.result, b.value(linalg.IndexOp, { dim: counter.position }));
      else b.clone(inner, mapping);
    }
    return mapping.lookupAll(model.body.last?.operands ?? []);
  }

  run(): void {
    const loops = this.model.maps[0].withResults(tabulate(this.model.iterators.length, AffineExpr.dim));
    this.draft.finish(this.inline(this.model, loops, true));
  }
}

/** Gives `op` a fill or a broadcast of its own to start from, in place of one that it would have to copy. */
function unshareDestinations(op: Operation): void {
  for (const use of DestinationLike.of(op)?.destinations ?? []) {
    const { definingOp, hasOneUse } = use.value;
    const producer = producerOf(use.value);
    const empty = producer && onlyMoves(producer) ? tensor.EmptyOp.producerOf(producer.outputs[0]) : undefined;
    if (!definingOp || !empty || hasOneUse) continue;
    const [b, mapping] = [Builder.before(op), new IRMapping()];
    b.clone(empty.op, mapping);
    use.set(b.clone(definingOp, mapping).result(0));
  }
}

/** A query of a result's size would keep the result alive, though its destination has the same size. */
function askDestinationForSize(op: Operation): void {
  const source = op.info === tensor.DimOp ? op.firstOperand : undefined;
  const destination = source && producerOf(source.value)?.outputs[0];
  if (destination) source.set(destination);
}

/** The ops inside `root` that give tensors, in order. */
export function tensorOpsIn(root: Operation): Operation[] {
  const ops: Operation[] = [];
  root.walkPostOrder((op) => void (op.results.some((result) => result.is(TensorType)) && ops.push(op)));
  return ops;
}

/** Goes from the last op to the first, and erases those that fusion has left unused on its way. */
function fuseElementwise(root: Operation): void {
  root.walk(askDestinationForSize);
  for (const op of tensorOpsIn(root).reverse()) {
    if (op.block && isTriviallyDead(op)) op.erase();
    if (!op.block || !onTensors(op)) continue;
    unshareDestinations(op);
    const model = onTensors(op);
    const fusion = model && new Fusion(op, model);
    if (fusion?.isPossible) fusion.run();
  }
}

export const linalgFuseElementwiseOps = definePass("linalg-fuse-elementwise-ops", {
  summary:
    "Computes the elements of tensors inside the linalg ops that read them, and folds transposes into their maps.",
  ownText: true,
  run: fuseElementwise,
});
