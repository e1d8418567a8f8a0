import { Block } from "./block.ts";
import { NONE, Operation } from "./operation.ts";
import { Region } from "./region.ts";
import { typesOf, type Value } from "./value.ts";

/** Says what stands for each value and block in a copy. Whatever it does not mention stands for itself. */
export class IRMapping {
  private readonly values = new Map<Value, Value>();
  private readonly blocks = new Map<Block, Block>();

  constructor(from: readonly Value[] = [], to: readonly Value[] = []) {
    this.mapAll(from, to);
  }

  map(from: Value, to: Value): void {
    this.values.set(from, to);
  }

  mapAll(from: readonly Value[], to: readonly Value[]): void {
    for (const [i, value] of from.entries()) this.values.set(value, to[i]);
  }

  has(value: Value): boolean {
    return this.values.has(value);
  }

  lookup(value: Value): Value {
    return this.values.get(value) ?? value;
  }

  lookupAll(values: readonly Value[]): Value[] {
    return values.map((value) => this.lookup(value));
  }

  /** A deep copy of `op`, in no block. Its results are added to the mapping. */
  cloneOp(op: Operation): Operation {
    const regions = op.regions.length > 0 ? op.regions.map((region) => this.cloneRegion(region)) : NONE;
    const successors = op.successors.map((block) => this.blocks.get(block) ?? block);
    const { info, loc, properties, attributes } = op;
    const operands = this.lookupAll(op.operands);
    const copy = new Operation(info, loc, operands, typesOf(op.results), properties, attributes, regions, successors);
    this.mapAll(op.results, copy.results);
    return copy;
  }

  /** A deep copy of `region`, in no op. */
  cloneRegion(region: Region): Region {
    const copy = new Region();
    const pairs = region.blocks.map((block) => {
      const twin = new Block();
      for (const argument of block.arguments) this.map(argument, twin.addArgument(argument.type, argument.loc));
      this.blocks.set(block, twin);
      copy.insert(twin);
      return [block, twin];
    });
    for (const [block, twin] of pairs) for (const op of block.ops) twin.insert(this.cloneOp(op));

    // A use that is written above its definition was copied before the definition had a twin.
    region.forEachOp(({ results }) => {
      for (const result of results) {
        for (const use of result.uses) if (copy.contains(use.owner.parentRegion)) use.set(this.lookup(result));
      }
    });
    return copy;
  }
}
