import {
  type BaseMemRefType,
  elementTypeOf,
  isMemRefType,
  MemRefType,
  TensorType,
  UnrankedTensorType,
  VectorType,
} from "../builtin/shaped-types.ts";
import { FloatType, IndexType, IntegerType } from "../builtin/types.ts";
import type { Context } from "../context.ts";
import type { Type } from "../type.ts";
import type { Arity } from "./arity.ts";

/** Ties a type to that of another operand, result or typed property of the same op. */
export interface TypeLink {
  readonly source: string;
  /** Completes "should be ... `source`". */
  readonly relation: string;
  /** Absent where the two types are simply equal. Gives nothing for a source type that it cannot handle. */
  readonly derive?: (source: Type) => Type | undefined;
}

/** What an op asks of the type of an operand or result. With `Inferred`, nobody needs to write the type down. */
export interface TypeRule<T extends Type = Type, A extends Arity = "single", Inferred extends boolean = boolean> {
  /** Completes "must be ...". */
  readonly description: string;
  readonly test: (type: Type) => type is T;
  readonly arity: A;
  readonly isInferred: Inferred;
  /** The only type that passes, if there is just one. */
  readonly fixed?: (context: Context) => Type;
  readonly link?: TypeLink;
}

/** A rule whose type is written in the text and passed to the builder. */
export type Explicit<T extends Type = Type> = TypeRule<T, "single", false>;
/** A rule whose type follows from the rest of the op. */
export type Inferred<T extends Type = Type> = TypeRule<T, "single", true>;

/** The types that pass `test`. */
export function typeRule<T extends Type>(description: string, test: (type: Type) => type is T): Explicit<T> {
  return { description, test, arity: "single", isInferred: false };
}

/** The instances of a class of types. */
export function instanceOf<T extends Type>(
  description: string,
  kind: abstract new (...args: never[]) => T,
): Explicit<T> {
  return typeRule(description, (type): type is T => type instanceof kind);
}

/** The types that pass both `base` and `test`. */
export function where<T extends Type>(base: TypeRule<T>, description: string, test: (type: T) => boolean): Explicit<T> {
  return typeRule(description, (type): type is T => base.test(type) && test(type));
}

/** The types that pass either rule. */
export function either<A extends Type, B extends Type>(a: TypeRule<A>, b: TypeRule<B>): Explicit<A | B> {
  return typeRule(`${a.description} or ${b.description}`, (type) => a.test(type) || b.test(type));
}

/** One particular type. */
export function exactly<T extends Type>(description: string, fixed: (context: Context) => T): Inferred<T> {
  return { ...inferred(typeRule(description, (type): type is T => type === fixed(type.context))), fixed };
}

/** Marks a result whose type comes from the op's `inferResults`. */
export function inferred<T extends Type>(rule: TypeRule<T>): Inferred<T> {
  return { ...rule, isInferred: true };
}

/** Any type at all. */
export const anyType: Explicit = typeRule("any type", (_type): _type is Type => true);

/** The type of `source`. Between two variadic fields, this holds position by position. */
export function sameAs(source: string): Inferred;
export function sameAs<T extends Type>(source: string, rule: TypeRule<T>): Inferred<T>;
export function sameAs(source: string, rule: TypeRule = anyType): Inferred {
  return { ...inferred(rule), link: { source, relation: "the type of" } };
}

/** A type computed from that of `source`. `relation` completes "should be ... `source`". */
export function derivedFrom<T extends Type>(
  source: string,
  relation: string,
  derive: (source: Type) => T | undefined,
): Inferred<T> {
  // The verifier compares the type with what `derive` gives, which makes it a T.
  return { ...inferred(typeRule("any type", (_type): _type is T => true)), link: { source, relation, derive } };
}

/** The element type of `source`. */
export function elementOf(source: string): Inferred {
  return derivedFrom(source, "the element type of", elementTypeOf);
}

/** `index` */
export const index: Inferred<IndexType> = exactly("index", (context) => context.index);
/** `i1` */
export const i1: Inferred<IntegerType> = exactly("i1", (context) => context.i1);
/** `i32` */
export const i32: Inferred<IntegerType> = exactly("i32", (context) => context.i32);
/** `i64` */
export const i64: Inferred<IntegerType> = exactly("i64", (context) => context.i64);
/** `iN`, `siN` or `uiN` */
export const anyInteger: Explicit<IntegerType> = instanceOf("an integer", IntegerType);
/** `iN` */
export const signlessInteger: Explicit<IntegerType> = where(
  anyInteger,
  "a signless integer",
  (type) => type.isSignless,
);
/** `iN` or `index` */
export const signlessIntegerOrIndex: Explicit<IntegerType | IndexType> = either(
  signlessInteger,
  instanceOf("index", IndexType),
);
/** Any floating-point type. */
export const anyFloat: Explicit<FloatType> = instanceOf("a float", FloatType);
/** A vector of any rank. */
export const anyVector: Explicit<VectorType> = instanceOf("a vector", VectorType);
/** A memref whose rank is known. */
export const rankedMemRef: Explicit<MemRefType> = instanceOf("a ranked memref", MemRefType);
/** A ranked or unranked memref. */
export const anyMemRef: Explicit<BaseMemRefType> = typeRule("a memref", isMemRefType);

/** A scalar that passes `element`, or a vector or tensor of such. */
export function scalarOrShaped(element: TypeRule): Explicit {
  const holdsValues = (type: Type): boolean =>
    type instanceof VectorType || type instanceof TensorType || type instanceof UnrankedTensorType;
  const test = (type: Type): boolean => element.test(holdsValues(type) ? elementTypeOf(type) : type);
  return where(anyType, `${element.description}, or a vector of such`, test);
}
