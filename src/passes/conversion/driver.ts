import {
  type Block,
  CompileError,
  type Diagnostic,
  foldOp,
  IN_PLACE,
  InsertionPoint,
  materializeFold,
  type Operation,
  opError,
  type Region,
  Trait,
} from "../../ir/index.ts";
import { PatternSet } from "../rewrite/pattern-set.ts";
import { type ConversionPattern, ConversionRewriter } from "./rewriter.ts";
import type { ConversionTarget } from "./target.ts";
import type { TypeConverter } from "./type-converter.ts";

/** What to convert, and into what. */
export interface Conversion<Converter extends TypeConverter> {
  readonly target: ConversionTarget;
  readonly patterns: readonly ConversionPattern<Converter>[];
  /** `new TypeConverter()` where no type changes. */
  readonly converter: Converter;
  /** Whether an op that the target says nothing about must go too. */
  readonly full?: boolean;
  /** Whether an op is folded before any pattern is tried, as is the default. */
  readonly fold?: boolean;
  /** Whether blocks that cannot be reached stay as they are, as they do in MLIR. */
  readonly reachableOnly?: boolean;
  /** Explains why an op is left, in words that go on from its name. */
  readonly explain?: (op: Operation) => string | Diagnostic | undefined;
}

/** Depth first from the entry, so that definitions come before their uses; then the blocks that cannot be reached. */
function blocksInDominanceOrder(region: Region, reachableOnly = false): Iterable<Block> {
  if (region.first === region.last) return region.blocks;
  const order = new Set<Block>();
  const pending = [region.entry];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (order.has(block)) continue;
    order.add(block);
    for (const successor of block.successors.reverse()) pending.push(successor);
  }
  if (!reachableOnly) for (const block of region.blocks) order.add(block);
  return order;
}

class ConversionDriver<Converter extends TypeConverter> {
  private readonly patterns: PatternSet<ConversionRewriter<Converter>>;
  private readonly rewriter: ConversionRewriter<Converter>;

  constructor(
    private readonly root: Operation,
    private readonly conversion: Conversion<Converter>,
  ) {
    this.patterns = new PatternSet(conversion.patterns);
    this.rewriter = new ConversionRewriter(root.context, conversion.converter);
  }

  run(): void {
    const pending: Operation[] = [];
    this.collectInside(this.root, pending);
    try {
      if (this.patterns.covers(this.root)) this.legalize(this.root);
      for (const op of pending) if (op.block) this.legalize(op);
    } finally {
      this.rewriter.commit();
    }
  }

  private collectInside(parent: Operation, pending: Operation[]): void {
    for (const region of parent.regions) {
      for (const block of blocksInDominanceOrder(region, this.conversion.reachableOnly)) {
        for (let op = block.first; op; op = op.next) {
          pending.push(op);
          if (op.regions.length > 0) this.collectInside(op, pending);
        }
      }
    }
  }

  private legalize(op: Operation): void {
    const { target, full, fold = true, explain } = this.conversion;
    const legality = target.legality(op);
    if (legality) return;
    const { rewriter } = this;
    if ((fold && this.fold(op)) || this.patterns.apply(op, rewriter)) {
      const { created } = rewriter;
      rewriter.created = [];
      for (const made of created) if (made.block) this.legalize(made);
    } else if (target.legality(op) === false || (full && legality === undefined)) {
      const reason = explain?.(op) ?? "must be converted here, but no pattern applies to it";
      throw new CompileError(typeof reason === "string" ? opError(op, reason) : reason);
    }
  }

  /** Replaces `op` with what it folds to, unless that takes a constant that could not be converted in its turn. */
  private fold(op: Operation): boolean {
    if (!op.info.folder && !op.hasTrait(Trait.Commutative)) return false;
    let outcome = foldOp(op);
    while (outcome === IN_PLACE) outcome = foldOp(op);
    const folded = outcome && materializeFold(op, outcome);
    const { rewriter, patterns } = this;
    if (folded?.constants.every((constant) => this.conversion.target.legality(constant) || patterns.covers(constant))) {
      rewriter.point = InsertionPoint.before(op);
      for (const constant of folded.constants) rewriter.insert(constant);
      rewriter.replace(op, folded.values);
      return true;
    }
    return false;
  }
}

/** Converts the ops inside `root`, and those that the patterns make, until the target accepts them. Throws at one that it cannot. */
export function applyConversion<Converter extends TypeConverter>(
  root: Operation,
  conversion: Conversion<Converter>,
): void {
  new ConversionDriver(root, conversion).run();
}
