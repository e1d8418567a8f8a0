// When the room for a ranked descriptor may be used again: which unranked memrefs can still point at it.
import * as func from "../../dialects/func/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import {
  type Block,
  BlockArgument,
  BranchLike,
  Dominance,
  LoopLike,
  nearestSymbolTable,
  type Operation,
  postOrder,
  type Region,
  symbolNameOf,
  Trait,
  type Type,
  UnrankedMemRefType,
  type Use,
  type Value,
} from "../../ir/index.ts";

/** The start of the name of a function's C wrapper. */
export const C_WRAPPER_PREFIX = "_mlir_ciface_";

/** How many uses may be followed: so many in all, and so many more for each slot. This keeps the time linear. */
const STEPS = { atFirst: 1 << 18, perSlot: 64 };

/** The blocks that can reach themselves, by Kosaraju's algorithm. */
function blocksOnCycles(region: Region): Set<Block> {
  const order = postOrder(region.entry).reverse();
  const unassigned = new Set(order);
  const onCycles = new Set<Block>();
  for (const root of order) {
    if (!unassigned.delete(root)) continue;
    const component = [root];
    for (const block of component)
      for (const before of block.predecessors) if (unassigned.delete(before)) component.push(before);
    if (component.length > 1 || root.successors.includes(root)) for (const block of component) onCycles.add(block);
  }
  return onCycles;
}

function isCall({ info }: Operation): boolean {
  return info === llvm.CallOp || info === func.CallOp || info === func.CallIndirectOp;
}

/** The value that `op` leaves in memory, unless that is only how the lowering hands it to a callee or a caller. */
function keptValue(op: Operation): Value | undefined {
  const store = llvm.StoreOp.match(op);
  if (!store) return memref.StoreOp.match(op)?.value;
  const { addr, value } = store;
  const isArgument =
    addr.definingOp?.info === llvm.AllocaOp &&
    addr.block === op.block &&
    addr.uses.length === 2 &&
    addr.users.some(isCall);
  const isResult = op.parentOp && symbolNameOf(op.parentOp)?.startsWith(C_WRAPPER_PREFIX);
  return isArgument || isResult ? undefined : value;
}

/** Answers for as long as no block or branch changes. */
export class SlotLifetimes {
  private readonly dominance = new Dominance();
  private readonly cycles = new Map<Region, Set<Block>>();
  private readonly keepingModules = new Map<Operation, boolean>();

  private stepsLeft = STEPS.atFirst;

  constructor(private readonly unrankedDescriptorType: Type) {}

  /** Whether `op` can run twice in one call of its function. */
  mayRepeat(op: Operation): boolean {
    const { block, parentRegion: region, parentOp: parent } = op;
    if (!block || !region || !parent) return false;
    let cycles = this.cycles.get(region);
    if (!cycles) this.cycles.set(region, (cycles = blocksOnCycles(region)));
    if (cycles.has(block) || LoopLike.isImplementedBy(parent.info)) return true;
    return !parent.hasTrait(Trait.IsolatedFromAbove) && this.mayRepeat(parent);
  }

  /**
   * The unranked memrefs that may still point at an earlier instance of `slot` when it runs again; nothing if there is no telling.
   * In SSA form only a block argument carries a value round a loop, and it matters only where it is in scope.
   */
  holdersBefore(slot: Operation): Value[] | undefined {
    this.stepsLeft = Math.max(this.stepsLeft, 0) + STEPS.perSlot;
    const reached = new Set<Value>(slot.results);
    for (const value of reached) {
      for (let use = value.firstUse; use; use = use.next) {
        const next = this.stepsLeft-- > 0 && this.flowsTo(use);
        if (!next) return undefined;
        for (const each of next) if (each.is(llvm.LLVMPointerType) || this.isUnranked(each)) reached.add(each);
      }
    }
    const holders = [...reached].filter(
      (value) => value instanceof BlockArgument && this.dominance.isAvailable(value, slot),
    );
    return holders.every((holder) => this.isUnranked(holder)) ? holders : undefined;
  }

  private isUnranked({ type }: Value): boolean {
    return type === this.unrankedDescriptorType || type instanceof UnrankedMemRefType;
  }

  /** The values that may hold the address which this use passes on; nothing if it gets out of sight. */
  private flowsTo({ owner, value }: Use): readonly Value[] | undefined {
    const branch = BranchLike.of(owner);
    if (branch)
      return owner.successors.flatMap((block, i) =>
        block.arguments.filter(({ index }) => branch.operandsFor(i)[index] === value),
      );
    if (isCall(owner)) return this.keepsUnranked(nearestSymbolTable(owner) ?? owner) ? undefined : [];
    // A function returns a copy.
    if (owner.info === llvm.LoadOp || owner.info === func.ReturnOp) return [];
    const isOpaque = !owner.info.isRegistered || owner.regions.length > 0 || owner.hasTrait(Trait.Terminator);
    return isOpaque || keptValue(owner) === value ? undefined : owner.results;
  }

  /** Whether any function of the module puts an unranked memref into memory, as a callee then might. */
  private keepsUnranked(module: Operation): boolean {
    if (!this.keepingModules.has(module)) {
      this.keepingModules.set(module, false);
      module.walk((op) => {
        const kept = keptValue(op);
        if (kept && this.isUnranked(kept)) this.keepingModules.set(module, true);
      });
    }
    return this.keepingModules.get(module) ?? false;
  }
}
