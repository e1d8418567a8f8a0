import { Block } from "./block.ts";
import { IRMapping } from "./clone.ts";
import type { Context } from "./context.ts";
import { buildOp } from "./declare/build.ts";
import type { BuildArguments, Signature, View } from "./declare/declaration.ts";
import type { OpDefinition } from "./declare/define-op.ts";
import { foldOp, IN_PLACE, materializeFold } from "./fold.ts";
import { type Location, UNKNOWN_LOCATION } from "./location.ts";
import type { Operation } from "./operation.ts";
import { Region } from "./region.ts";
import type { Type } from "./type.ts";
import type { BlockArgument, Value } from "./value.ts";

/** A place in a block: before `anchor`, or at the end. */
export class InsertionPoint {
  private constructor(
    readonly block: Block | undefined,
    readonly anchor: Operation | undefined,
  ) {}

  static before(op: Operation): InsertionPoint {
    return new InsertionPoint(op.block, op);
  }

  static after(op: Operation): InsertionPoint {
    return new InsertionPoint(op.block, op.next);
  }

  /** The first place where `value` is available. */
  static afterValue(value: Value): InsertionPoint {
    return value.definingOp
      ? InsertionPoint.after(value.definingOp)
      : new InsertionPoint(value.block, value.block?.first);
  }

  static atStart(block: Block): InsertionPoint {
    return new InsertionPoint(block, block.first);
  }

  static atEnd(block: Block): InsertionPoint {
    return new InsertionPoint(block, undefined);
  }

  /** Leaves new ops in no block. */
  static readonly detached: InsertionPoint = new InsertionPoint(undefined, undefined);
}

type ValueIn<Group> = Group extends readonly (infer Member)[] ? Member : Group;

/** The only result of an op, with its static type. It may be the one member of a variadic group. */
export type OnlyResult<S extends Signature> = Extract<ValueIn<View<S>[keyof S["results"] & keyof View<S>]>, Value>;

/** Makes ops at an insertion point, and gives them its current location. */
export class Builder {
  constructor(
    readonly context: Context,
    public point: InsertionPoint = InsertionPoint.detached,
    public loc: Location = UNKNOWN_LOCATION,
  ) {}

  /** A builder that inserts before `op`, with its location. */
  static before(op: Operation): Builder {
    return new Builder(op.context, InsertionPoint.before(op), op.loc);
  }

  /** A builder that appends to the first block of `op`, such as the body of a module. */
  static atEnd(op: Operation, loc: Location = UNKNOWN_LOCATION): Builder {
    return new Builder(op.context, InsertionPoint.atEnd(op.regions[0].entry), loc);
  }

  /** The block that ops go into. An anchor that has moved takes the insertion point with it. */
  get block(): Block {
    const block = this.point.anchor?.block ?? this.point.block;
    if (!block) throw new Error("the builder has no insertion point");
    return block;
  }

  /** Runs `build` at another insertion point, then comes back. */
  at<T>(point: InsertionPoint, build: () => T): T {
    const { point: saved, loc } = this;
    this.point = point;
    try {
      return build();
    } finally {
      this.point = saved;
      this.loc = loc;
    }
  }

  /** Puts a new op at the insertion point. */
  insert(op: Operation): Operation {
    const { anchor, block } = this.point;
    if (anchor && !anchor.block && block) throw new Error(`the insertion point is before an erased '${anchor.name}'`);
    (anchor?.block ?? block)?.insert(op, anchor);
    return op;
  }

  /** Makes an op and gives its typed view. */
  create<S extends Signature>(definition: OpDefinition<S>, parts: NoInfer<BuildArguments<S>>): View<S> {
    return definition.view(this.insert(buildOp(definition, this.context, this.loc, parts)));
  }

  /** Makes an op and gives its only result. */
  value<S extends Signature>(definition: OpDefinition<S>, parts: NoInfer<BuildArguments<S>>): OnlyResult<S> {
    // A typed view, like those of `OpDefinition`.
    return this.insert(buildOp(definition, this.context, this.loc, parts)).firstResult as OnlyResult<S>;
  }

  /** Like `value`, but an op that folds is never inserted: what it folds to is given instead. */
  folded<S extends Signature>(definition: OpDefinition<S>, parts: NoInfer<BuildArguments<S>>): Value {
    return this.insertFolded(buildOp(definition, this.context, this.loc, parts))[0];
  }

  /** Inserts a new op unless it folds, and gives the values that stand for its results. */
  insertFolded(op: Operation): readonly Value[] {
    // A fold may look at the op's surroundings.
    this.block.insert(op, this.point.anchor);
    let outcome = foldOp(op);
    while (outcome === IN_PLACE) outcome = foldOp(op);
    const folded = outcome && materializeFold(op, outcome);
    if (!folded) return this.insert(op).results;
    op.erase();
    return folded.values.map((value) => {
      const constant = folded.constants.find((each) => each === value.definingOp);
      return constant ? this.insert(constant).results[0] : value;
    });
  }

  /** Inserts a deep copy of `op`. */
  clone(op: Operation, mapping: IRMapping = new IRMapping()): Operation {
    return this.insert(mapping.cloneOp(op));
  }

  /** Adds a block to `region`, before `anchor` or at the end, and goes on building in it. */
  createBlock(region: Region, argumentTypes: readonly Type[] = [], anchor?: Block): Block {
    if (region.isDefault) region.entry.erase();
    region.isDefault = false;
    const block = new Block(argumentTypes, this.loc);
    region.insert(block, anchor);
    this.point = InsertionPoint.atEnd(block);
    return block;
  }

  /** Makes a region of one block, which `build` fills using this builder. */
  region(argumentTypes: readonly Type[], build: (blockArguments: readonly BlockArgument[]) => void): Region {
    const block = new Block(argumentTypes, this.loc);
    const region = new Region(block);
    this.at(InsertionPoint.atEnd(block), () => build(block.arguments));
    return region;
  }
}
