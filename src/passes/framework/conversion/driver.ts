import {
  type Block,
  BlockSearch,
  CompileError,
  type Diagnostic,
  foldOp,
  IN_PLACE,
  InsertionPoint,
  ModuleOp,
  materializeFold,
  mayFold,
  type Operation,
  type OpInfo,
  opError,
  type Region,
} from "../../../ir/index.ts";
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
function blocksInDominanceOrder(region: Region, reachableOnly = false): readonly Block[] {
  if (region.first === region.last) return region.blocks;
  const search = new BlockSearch(region.entry);
  return reachableOnly
    ? search.preOrder
    : [...search.preOrder, ...region.blocks.filter((block) => !search.reached(block))];
}

/** The ops directly inside `root`, if it is a module in which no value ties one to another. */
function independentChildren(root: Operation): Operation[] | undefined {
  if (root.info !== ModuleOp || !root.regions[0].hasOneBlock) return undefined;
  const { ops } = root.regions[0].entry;
  return ops.every((op) => op.resultCount === 0) ? ops : undefined;
}

class ConversionDriver<Converter extends TypeConverter> {
  private readonly patterns: PatternSet<ConversionRewriter<Converter>>;
  /** What `concerns` has said, by the op's id. */
  private readonly concerned: (boolean | undefined)[] = [];

  constructor(
    private readonly rewriter: ConversionRewriter<Converter>,
    private readonly root: Operation,
    private readonly conversion: Conversion<Converter>,
  ) {
    this.patterns = new PatternSet(conversion.patterns);
  }

  run(): void {
    const { root } = this;
    const children = this.patterns.covers(root.info) ? undefined : independentChildren(root);
    // One function at a time keeps the tables of replacements small, and the function in the processor's cache.
    if (children) for (const child of children) this.convert(child, [child]);
    else this.convert(root, this.patterns.covers(root.info) ? [root] : []);
  }

  /** Converts `pending`, and then the ops inside `parent`. */
  private convert(parent: Operation, pending: Operation[]): void {
    this.collectInside(parent, pending);
    try {
      for (let i = 0; i < pending.length; i++)
        if (pending[i].block || pending[i] === this.root) this.legalize(pending[i]);
    } finally {
      this.rewriter.commit();
    }
  }

  /** Whether the conversion could change or refuse an op of this kind. Most ops can be passed over at a glance. */
  private concerns(info: OpInfo): boolean {
    return (this.concerned[info.id] ??= this.mayChangeOrRefuse(info));
  }

  private mayChangeOrRefuse(info: OpInfo): boolean {
    const { target, full = false, fold = true } = this.conversion;
    const rule = target.ruleFor(info);
    const mayChange = this.patterns.covers(info) || (fold && mayFold(info));
    return rule === undefined ? full || mayChange : rule !== true;
  }

  private collectInside({ regions }: Operation, pending: Operation[]): void {
    for (let i = 0; i < regions.length; i++) {
      const blocks = blocksInDominanceOrder(regions[i], this.conversion.reachableOnly);
      for (let j = 0; j < blocks.length; j++) this.collectFrom(blocks[j].first, pending);
    }
  }

  private collectFrom(first: Operation | undefined, pending: Operation[]): void {
    for (let op = first; op; op = op.next) {
      if (this.concerns(op.info)) pending.push(op);
      if (op.regions.length > 0) this.collectInside(op, pending);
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
      for (let i = 0; i < created.length; i++)
        if (this.concerns(created[i].info) && created[i].block) this.legalize(created[i]);
    } else if (target.legality(op) === false || (full && legality === undefined)) {
      const reason = explain?.(op) ?? "must be converted here, but no pattern applies to it";
      throw new CompileError(typeof reason === "string" ? opError(op, reason) : reason);
    }
  }

  /** Replaces `op` with what it folds to, unless that takes a constant that could not be converted in its turn. */
  private fold(op: Operation): boolean {
    let outcome = foldOp(op);
    while (outcome === IN_PLACE) outcome = foldOp(op);
    const folded = outcome && materializeFold(op, outcome);
    const { rewriter, patterns } = this;
    if (
      folded?.constants.every((constant) => this.conversion.target.legality(constant) || patterns.covers(constant.info))
    ) {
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
  convertWith(new ConversionRewriter(root.context, conversion.converter), root, conversion);
}

/** As `applyConversion`, with a rewriter of the caller's own kind. */
export function convertWith<Converter extends TypeConverter>(
  rewriter: ConversionRewriter<Converter>,
  root: Operation,
  conversion: Conversion<Converter>,
): void {
  new ConversionDriver(rewriter, root, conversion).run();
}
