import {
  type Builder,
  FunctionType,
  NONE,
  Operation,
  type Type,
  TypeAttr,
  typesOf,
  UnrealizedConversionCastOp,
  type Value,
} from "../../../ir/index.ts";

/** Gives the new type; or `null` if the type cannot be converted; or nothing, to let earlier rules decide. */
export type TypeConversion = (type: Type) => Type | null | undefined;

/** Says what becomes of each type in a conversion, and how to get from one form of a value to the other. */
export class TypeConverter {
  private readonly conversions: TypeConversion[] = [];
  private readonly cache = new Map<Type, Type | null>();

  /** Adds a rule, which is tried before the earlier ones. A type that no rule covers stays as it is. */
  addConversion(conversion: TypeConversion): this {
    this.conversions.unshift(conversion);
    this.cache.clear();
    return this;
  }

  /** Gives nothing for a type that cannot be converted. */
  convertType(type: Type): Type | undefined {
    let converted = this.cache.get(type);
    if (converted !== undefined) return converted ?? undefined;
    for (const conversion of this.conversions) if ((converted = conversion(type)) !== undefined) break;
    if (converted === undefined) converted = type;
    this.cache.set(type, converted);
    return converted ?? undefined;
  }

  /** Gives nothing if any of the types cannot be converted. */
  convertTypes(types: readonly Type[]): Type[] | undefined {
    const converted = new Array<Type>(types.length);
    for (let i = 0; i < types.length; i++) {
      const type = this.convertType(types[i]);
      if (!type) return undefined;
      converted[i] = type;
    }
    return converted;
  }

  /** Whether no type of `op` would change: of its operands, results, blocks' arguments or function signature. */
  isLegal(op: Operation): boolean {
    const blocks = op.regions.flatMap((region) => region.blocks);
    const types = typesOf([...op.operands, ...op.results, ...blocks.flatMap((block) => block.arguments)]);
    const signature = op.getAttribute("function_type");
    if (signature instanceof TypeAttr && signature.value instanceof FunctionType)
      types.push(...signature.value.inputs, ...signature.value.results);
    return types.every((type) => this.convertType(type) === type);
  }

  /** Makes a value of the converted `type` for a pattern, from what now stands for a value of `originalType`. */
  materializeTarget(builder: Builder, type: Type, inputs: readonly Value[], _originalType: Type): Value {
    return unrealizedCast(builder, type, inputs);
  }

  /** Makes a value of the original `type` from its replacements, for users that were not converted. */
  materializeSource(builder: Builder, type: Type, inputs: readonly Value[]): Value {
    return unrealizedCast(builder, type, inputs);
  }
}

/** A placeholder for a conversion that a later pass will make unnecessary. */
export function unrealizedCast(builder: Builder, type: Type, inputs: readonly Value[]): Value {
  const { context, loc } = builder;
  const cast = new Operation(UnrealizedConversionCastOp, loc, inputs, NONE, NONE, context.emptyDictionary);
  cast.defineResults(type);
  return builder.insert(cast).result(0);
}
