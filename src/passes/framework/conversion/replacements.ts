import {
  BlockArgument,
  Builder,
  type Context,
  InsertionPoint,
  type Operation,
  type Type,
  UNKNOWN_LOCATION,
  UnrealizedConversionCastOp,
  type Value,
} from "../../../ir/index.ts";
import type { TypeConverter } from "./type-converter.ts";

function isCastResult(value: Value): boolean {
  return value.definingOp?.info === UnrealizedConversionCastOp;
}

/** The value of `type` that a cast made the only one of `values` from, which a new cast would merely give back. */
function beforeCast(values: readonly Value[], type: Type): Value | undefined {
  const cast = values.length === 1 ? values[0].definingOp : undefined;
  if (cast?.info !== UnrealizedConversionCastOp || cast.operandCount !== 1 || cast.resultCount !== 1) return undefined;
  return cast.operand(0).type === type ? cast.operand(0) : undefined;
}

function isLater({ definingOp: a }: Value, { definingOp: b }: Value): boolean {
  return !b || (a !== undefined && b.isBefore(a));
}

/** A builder that remembers what it made. */
class RecordingBuilder extends Builder {
  made: Operation[] = [];

  override insert(op: Operation): Operation {
    this.made.push(op);
    return super.insert(op);
  }
}

/**
 * What stands for each replaced value. Users keep the old value until `commit`, so a pattern always sees its op with the
 * original types, and a cast is made only for a user that was never converted.
 */
export class Replacements {
  private replaced = new Map<Value, readonly Value[]>();
  /** Values in converted form that were made for patterns, and then in original form for the remaining users. */
  private materialized = new Map<Value, Value>();
  /** Casts that a pattern gave as the replacement of something, and that may thus get uses at the very end. */
  private forwardedCasts = new Set<Value>();
  private readonly builder: RecordingBuilder;

  constructor(
    context: Context,
    private readonly converter: TypeConverter,
  ) {
    this.builder = new RecordingBuilder(context);
  }

  set(from: Value, to: readonly Value[]): void {
    this.replaced.set(from, to);
    for (let i = 0; i < to.length; i++) if (isCastResult(to[i])) this.forwardedCasts.add(to[i]);
  }

  /** The last value that `value` was replaced with one to one, and if `sameType` is set, without a change of type. */
  follow(value: Value, sameType = false): Value {
    const first = value;
    let isAlike = true;
    for (let steps = 0; ; steps++) {
      const next = this.replaced.get(value);
      if (next?.length !== 1) return value;
      isAlike &&= next[0].type === value.type;
      if (!isAlike && sameType) return value;
      // Folds make long chains, which are cut short for the next time.
      if (isAlike && steps > 0) this.replaced.set(first, next);
      value = next[0];
    }
  }

  /** The values that stand for `value` now. */
  current(value: Value): readonly Value[] {
    return this.partsOf(this.follow(value));
  }

  private partsOf(last: Value): readonly Value[] {
    return this.replaced.get(last)?.map((part) => this.follow(part)) ?? [last];
  }

  private builderAfter(original: Value, inputs: readonly Value[]): Builder {
    let last = inputs.length > 0 ? inputs[0] : original;
    for (let i = 1; i < inputs.length; i++)
      if (inputs[i].block !== last.block || isLater(inputs[i], last)) last = inputs[i];
    this.builder.point = InsertionPoint.afterValue(last);
    this.builder.loc =
      original instanceof BlockArgument ? original.loc : (original.definingOp?.loc ?? UNKNOWN_LOCATION);
    return this.builder;
  }

  /** What stands for `value` as one value of `type`. */
  as(value: Value, type: Type): Value {
    const last = this.follow(value);
    if (last.type === type && !this.replaced.has(last)) return last;
    const known = this.materialized.get(last);
    if (known?.type === type) return known;
    const inputs = this.partsOf(last);
    const undone = beforeCast(inputs, type);
    if (undone && !this.replaced.has(undone)) return undone;
    const made = this.converter.materializeTarget(this.builderAfter(value, inputs), type, inputs, value.type);
    const original = isCastResult(made) ? undefined : this.follow(value, true);
    if (!original || !this.replaced.has(original)) this.materialized.set(last, made);
    // What was really built, such as a descriptor from its fields, stands for the value from now on.
    else {
      this.replaced.set(original, [made]);
      this.forwardedCasts.add(made);
    }
    return made;
  }

  private eraseUnusedMaterializations(spared?: ReadonlySet<Value>): void {
    const { made } = this.builder;
    for (let i = made.length - 1; i >= 0; i--) {
      const op = made[i];
      if (op.block && !op.hasUses && !spared?.has(op.result(0))) op.erase();
    }
  }

  /** Points every remaining user of a replaced value at what stands for it, and starts afresh. */
  commit(): void {
    if (this.replaced.size === 0 && this.builder.made.length === 0 && this.materialized.size === 0) return;
    // A value that was cast for a pattern may have been converted afterwards, which makes the cast needless.
    for (const [source, made] of this.materialized) {
      const last = this.follow(source);
      if (last !== source && last.type === made.type && isCastResult(made)) made.replaceAllUsesWith(last);
    }
    this.eraseUnusedMaterializations(this.forwardedCasts);
    this.materialized = new Map();
    for (const value of this.replaced.keys()) if (value.hasUses) value.replaceAllUsesWith(this.inOriginalForm(value));
    if (this.forwardedCasts.size > 0) this.eraseUnusedMaterializations();
    this.replaced = new Map();
    this.materialized = new Map();
    this.forwardedCasts = new Set();
    this.builder.made = [];
  }

  private inOriginalForm(value: Value): Value {
    const last = this.follow(value, true);
    if (!this.replaced.has(last)) return last;
    const inputs = this.current(last);
    if (inputs.length === 1 && inputs[0].type === value.type) return inputs[0];
    const undone = beforeCast(inputs, value.type);
    if (undone && !this.replaced.has(undone)) return undone;
    const source = inputs.length === 1 ? inputs[0] : last;
    const known = this.materialized.get(source);
    if (known?.type === value.type) return known;
    const made = this.converter.materializeSource(this.builderAfter(value, inputs), value.type, inputs);
    this.materialized.set(source, made);
    return made;
  }
}
