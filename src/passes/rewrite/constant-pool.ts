import { type Attribute, constantOf, type Operation, type Region, type Rewriter, Trait } from "../../ir/index.ts";

/** The region at whose top a constant belongs: the outermost one that its users can see. */
function homeOf(op: Operation, limit: Region): Region {
  let region = op.parentRegion ?? limit;
  for (let parent = region.parentOp; region !== limit && parent?.parentRegion; parent = region.parentOp) {
    if (parent.hasTrait(Trait.IsolatedFromAbove) || !parent.info.isRegistered) break;
    region = parent.parentRegion;
  }
  return region;
}

/** Keeps one op for each constant, at the top of its function. */
export class ConstantPool {
  private readonly byHome = new Map<Region, Map<Attribute | undefined, readonly Operation[]>>();
  private readonly members = new Set<Operation | undefined>();

  constructor(
    private readonly scope: Region,
    private readonly rewriter: Rewriter,
  ) {}

  /** Hoists a constant op, or replaces it with its twin. Tells whether the op is still there. */
  adopt(op: Operation): boolean {
    const home = homeOf(op, this.scope);
    let known = this.byHome.get(home);
    if (!known) this.byHome.set(home, (known = new Map()));
    const result = op.result(0);
    const value = constantOf(result);
    const namesakes = known.get(value);
    const twin = namesakes?.find(
      (other) => other.info.dialect === op.info.dialect && other.result(0).type === result.type,
    );
    if (twin) {
      this.rewriter.replace(op, twin.results);
      return false;
    }
    known.set(value, namesakes ? [...namesakes, op] : [op]);
    const { entry } = home;
    if (op.block !== entry || (op.previous && !this.members.has(op.previous))) entry.insert(op, entry.first);
    this.members.add(op);
    return true;
  }
}
