import {
  type Adaptor,
  type Block,
  type BlockArgument,
  CompileError,
  type Context,
  errorAt,
  type MatchResult,
  NO_MATCH,
  type OpDefinition,
  type Operation,
  type OpLike,
  operationOf,
  type RewritePattern,
  Rewriter,
  type Signature,
  SymbolTables,
  type Type,
  type Value,
  type View,
} from "../../../ir/index.ts";
import { Replacements } from "./replacements.ts";
import type { TypeConverter } from "./type-converter.ts";

/** A rewriter whose replacements may change types. There is no rollback: a pattern checks first, and then rewrites. */
export class ConversionRewriter<Converter extends TypeConverter = TypeConverter> extends Rewriter {
  /** The symbol tables of the IR being converted. A pattern that adds or replaces a symbol records that here. */
  readonly symbols: SymbolTables = new SymbolTables();
  /**
   * The ops made since the driver last emptied this list, which it must convert in their turn.
   * @deprecated For use inside the package only.
   */
  created: Operation[] = [];
  private readonly replacements: Replacements;
  /** Erased ops keep their operands until the end, since folds of their users may still look at them. */
  private retired: Operation[] = [];

  constructor(
    context: Context,
    readonly converter: Converter,
  ) {
    super(context);
    this.replacements = new Replacements(context, converter);
  }

  /** The converted form of a type that must have one. */
  convertType(type: Type): Type {
    const converted = this.converter.convertType(type);
    if (!converted) throw new CompileError(errorAt(this.loc, `the type ${type} cannot be converted`));
    return converted;
  }

  /** What stands for `value` now, in its converted type or in the given one. */
  remapped(value: Value, type: Type = this.convertType(value.type)): Value {
    return this.replacements.as(value, type);
  }

  /** What stands for `value` now, with no cast: several values for an argument that was expanded. */
  replacementsOf(value: Value): readonly Value[] {
    return this.replacements.current(value);
  }

  override insert(op: Operation): Operation {
    this.created.push(op);
    return super.insert(op);
  }

  override replaceAllUses(from: Value, to: Value): void {
    if (from !== to) this.replacements.set(from, [to]);
  }

  override erase(target: OpLike): void {
    const op = operationOf(target);
    this.stepOver(op);
    if (op.regions.length === 0) this.retire(op);
    else op.walkPostOrder((inner) => this.retire(inner));
  }

  private retire(op: Operation): void {
    op.remove();
    for (let i = 0; i < op.successorUses.length; i++) op.successorUses[i].unlink();
    this.retired.push(op);
  }

  /** Gives each argument of `block` its converted type, or the types (any number) that `typesFor` gives for it. */
  convertSignature(
    block: Block,
    typesFor: (argument: BlockArgument) => readonly Type[] = ({ type }) => [this.convertType(type)],
  ): void {
    const old = block.arguments;
    const expansions = old.map((argument) => typesFor(argument));
    block.arguments = [];
    for (let i = 0; i < old.length; i++) {
      const argument = old[i];
      const types = expansions[i];
      if (types.length === 1 && types[0] === argument.type) argument.index = block.arguments.push(argument) - 1;
      else
        this.replacements.set(
          argument,
          types.map((type) => block.addArgument(type, argument.loc)),
        );
    }
  }

  /**
   * Ends the conversion of all that has been visited.
   * @deprecated For use inside the package only.
   */
  commit(): void {
    for (let i = 0; i < this.retired.length; i++) this.retired[i].dropReferences();
    this.retired = [];
    this.replacements.commit();
  }
}

/** A rewrite for a conversion. A plain `RewritePattern` is one too. */
export type ConversionPattern<Converter extends TypeConverter = TypeConverter> = RewritePattern<
  ConversionRewriter<Converter>
>;

/** What stands for each operand in its converted type, if all have one. */
export function convertedOperands(op: Operation, rewriter: ConversionRewriter): Value[] | undefined {
  const operands = new Array<Value>(op.operandCount);
  for (let use = op.firstOperand; use; use = use.nextOperand) {
    const type = rewriter.converter.convertType(use.value.type);
    if (!type) return undefined;
    operands[use.index] = rewriter.remapped(use.value, type);
  }
  return operands;
}

/** Declares the conversion of one kind of op. `op` has its original operands, and `adaptor` has their converted forms. */
export function conversionPattern<S extends Signature, Converter extends TypeConverter = TypeConverter>(
  root: OpDefinition<S>,
  convert: (op: View<S>, adaptor: Adaptor<S>, rewriter: ConversionRewriter<Converter>) => MatchResult,
  benefit = 1,
): ConversionPattern<Converter> {
  const apply = (op: Operation, rewriter: ConversionRewriter<Converter>): MatchResult => {
    const operands = convertedOperands(op, rewriter);
    return operands ? convert(root.view(op), root.adaptor(op, operands), rewriter) : NO_MATCH;
  };
  return { root, benefit, apply };
}
