import {
  allEffects,
  type BlockArgument,
  Builder,
  InsertionPoint,
  isConstantOp,
  isEffectFree,
  type Operation,
  type Region,
  type Type,
} from "../../ir/index.ts";
import { AvailableOps } from "./op-equivalence.ts";

/**
 * Builds the code that goes before an op, and gives an earlier op for one that would repeat it. Two thirds of an unrolled
 * loop are such repeats, which no later pass then has to carry.
 */
export class SharingBuilder extends Builder {
  private readonly constants = new AvailableOps();
  private readonly pure = new AvailableOps();
  /** The reads in this block since the last write. */
  private reads = new AvailableOps();

  constructor(private readonly anchor: Operation) {
    super(anchor.context, InsertionPoint.before(anchor), anchor.loc);
  }

  private tableFor(op: Operation): AvailableOps | undefined {
    if (op.regions.length > 0 || !op.firstResult) return undefined;
    if (isConstantOp(op)) return this.constants;
    if (isEffectFree(op)) return this.pure;
    return allEffects(op, ({ kind }) => kind === "read") ? this.reads : undefined;
  }

  override insert(op: Operation): Operation {
    const table = this.tableFor(op);
    const twin = table?.findOrAdd(op);
    if (twin) {
      op.erase();
      return twin;
    }
    if (!table) this.reads = new AvailableOps();
    if (table !== this.constants) return super.insert(op);
    // Outside all regions, where each of them sees it.
    op.moveBefore(this.anchor);
    return op;
  }

  override region(argumentTypes: readonly Type[], build: (blockArguments: readonly BlockArgument[]) => void): Region {
    const { mark } = this.pure;
    this.reads = new AvailableOps();
    const region = super.region(argumentTypes, build);
    this.pure.restore(mark);
    this.reads = new AvailableOps();
    return region;
  }
}
