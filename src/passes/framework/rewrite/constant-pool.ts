import { constantOf, type Operation, type Region, type Rewriter, Trait } from "../../../ir/index.ts";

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
  private readonly byHome = new Map<Region, Map<string, Operation>>();
  private readonly members = new Set<Operation | undefined>();

  constructor(
    private readonly scope: Region,
    private readonly rewriter: Rewriter,
  ) {}

  /** Hoists a constant op, or replaces it with its twin. Tells whether the op is still there. */
  adopt(op: Operation): boolean {
    const home = homeOf(op, this.scope);
    const known = this.byHome.get(home) ?? new Map<string, Operation>();
    const [result] = op.results;
    const key = `${op.info.dialect?.name} ${constantOf(result)?.id} ${result.type.id}`;
    const twin = known.get(key);
    if (twin) {
      this.rewriter.replace(op, twin.results);
      return false;
    }
    this.byHome.set(home, known.set(key, op));
    const { entry } = home;
    if (op.block !== entry || (op.previous && !this.members.has(op.previous))) entry.insert(op, entry.first);
    this.members.add(op);
    return true;
  }
}
