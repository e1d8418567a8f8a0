// A `linalg.generic` in the making, to take the place of a structured op. It has the op's loops and outputs, and gains
// an input for each element that its new body reads.
import * as linalg from "../../../dialects/linalg/index.ts";
import {
  type AffineExpr,
  AffineMap,
  Block,
  Builder,
  InsertionPoint,
  isTriviallyDead,
  type Operation,
  Region,
  tiedOperand,
  typesOf,
  Value,
} from "../../../ir/index.ts";

interface Input {
  readonly source: Value;
  readonly map: AffineMap;
  readonly element: Value;
}

/** A tensor of the same shape as `tensor` that may be cheaper to have: the one that it was computed into. */
function shapeCarrier(tensor: Value): Value {
  return (linalg.Structured.of(tensor.definingOp) && tiedOperand(tensor)?.value) ?? tensor;
}

export class Draft {
  /** Builds inside the new body. */
  readonly b: Builder;
  /** The old element of each output. */
  readonly outputs: readonly Value[];
  private readonly body = new Block();
  private readonly inputs: Input[] = [];

  constructor(
    private readonly op: Operation,
    private readonly model: linalg.StructuredModel,
  ) {
    this.b = new Builder(op.context, InsertionPoint.atEnd(this.body), op.loc);
    this.outputs = model.outputs.map((output) => new Value(linalg.scalarTypeOf(output), undefined, 0));
  }

  /** The element of `source` at these subscripts; a scalar is its own element. */
  read(source: Value, subscripts: readonly AffineExpr[]): Value {
    if (!linalg.isContainer(source.type)) return source;
    const map = new AffineMap(this.model.iterators.length, 0, subscripts);
    const known = this.inputs.find((input) => input.source === source && input.map.equals(map));
    if (known) return known.element;
    const element = this.body.addArgument(linalg.scalarTypeOf(source), this.op.loc);
    this.inputs.push({ source, map, element });
    return element;
  }

  /** Replaces the op. */
  finish(values: readonly Value[]): Operation {
    const { op, model, body } = this;
    this.b.create(linalg.YieldOp, { values });
    for (const inner of body.ops.reverse()) if (isTriviallyDead(inner)) inner.erase();
    const outputMaps = model.maps.slice(model.inputs.length);
    const kept = this.inputs.filter(({ element }) => element.hasUses);
    // Some operand must tell how far each loop runs.
    for (const { loop, operand } of linalg.loopExtents(model)) {
      const tells = (map: AffineMap): boolean => map.results.some((expr) => expr.isDim() && expr.position === loop);
      if ([...kept.map(({ map }) => map), ...outputMaps].some(tells)) continue;
      const map = model.maps[model.inputs.findIndex((input, i) => input === operand && tells(model.maps[i]))];
      kept.push({
        source: shapeCarrier(operand),
        map,
        element: body.addArgument(linalg.scalarTypeOf(operand), op.loc),
      });
    }
    body.eraseArguments((argument) => !kept.some(({ element }) => element === argument));
    for (const output of this.outputs) output.replaceAllUsesWith(body.addArgument(output.type, op.loc));
    const generic = Builder.before(op).create(linalg.GenericOp, {
      inputs: kept.map(({ source }) => source),
      outputs: model.outputs,
      indexing_maps: [...kept.map(({ map }) => map), ...outputMaps],
      iterator_types: model.iterators,
      result_tensors: typesOf(op.results),
      region: new Region(body),
    });
    for (const result of op.results) result.replaceAllUsesWith(generic.op.result(result.index));
    op.erase();
    return generic.op;
  }
}
