// The shape of an op declaration, and the static types that follow from one.
import type { Attribute } from "../attribute.ts";
import type { Block } from "../block.ts";
import type { DictionaryAttr } from "../builtin/attributes.ts";
import type { Context } from "../context.ts";
import type { Diagnostic } from "../diagnostics.ts";
import type { Location } from "../location.ts";
import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { SymbolTables } from "../symbols.ts";
import type { Directive } from "../text/format/directive.ts";
import type { OpParser } from "../text/op-parser.ts";
import type { OpPrinter } from "../text/op-printer.ts";
import type { Type } from "../type.ts";
import type { Value } from "../value.ts";
import type { Arity, RegionRule, SuccessorRule } from "./arity.ts";
import type { DeclaredEffect, Effect } from "./effects.ts";
import type { OpInfo } from "./op-info.ts";
import type { Presence, PropertyKind } from "./property-kinds.ts";
import type { Trait } from "./traits.ts";
import type { TypeRule } from "./type-rules.ts";

/** The rule for each operand or result, by its name. */
export type ValueRules = Readonly<Record<string, TypeRule<Type, Arity>>>;
/** The kind of each property, by its name. */
export type PropertyKinds = Readonly<Record<string, PropertyKind<unknown, Presence>>>;
/** The rule for each region, by its name. */
export type RegionRules = Readonly<Record<string, RegionRule>>;
/** The rule for each successor, by its name. */
export type SuccessorRules = Readonly<Record<string, SuccessorRule>>;
/** Stands for a part that an op does not declare. */
export type NoFields = Record<never, never>;

/** The named parts of an op. */
export interface Signature<
  Operands = NoFields,
  Results = NoFields,
  Properties = NoFields,
  Regions = NoFields,
  Successors = NoFields,
> {
  readonly operands: Operands;
  readonly results: Results;
  readonly properties: Properties;
  readonly regions: Regions;
  readonly successors: Successors;
}

type Repeated<Field, T> = Field extends { arity: "variadic" }
  ? readonly T[]
  : Field extends { arity: "optional" }
    ? T | undefined
    : T;
type TypeOf<Rule> = Rule extends { test: (type: Type) => type is infer T extends Type } ? T : never;
type PlainOf<Kind> = Kind extends { decode(attribute: Attribute): infer T } ? Exclude<T, undefined> : never;
type Each<Fields, T> = { readonly [K in keyof Fields]: Repeated<Fields[K], T> };

/** The operands and properties of an op by name. Assigning to one changes the op. */
export type Inputs<S extends Signature> = { readonly op: Operation } & {
  -readonly [K in keyof S["operands"]]: Repeated<S["operands"][K], Value<TypeOf<S["operands"][K]>>>;
} & { -readonly [K in keyof S["properties"]]: Repeated<S["properties"][K], PlainOf<S["properties"][K]>> };

/** An op seen through its declaration, with each part under its name and with its static type. */
export type View<S extends Signature> = Inputs<S> & {
  readonly [K in keyof S["results"]]: Repeated<S["results"][K], Value<TypeOf<S["results"][K]>>>;
} & Each<S["regions"], Region> &
  Each<S["successors"], Block>;

/** Something for each operand, by name: the converted values in a lowering, or the constants in a fold. */
export type Adaptor<S extends Signature, T = Value> = Each<S["operands"], T>;

type Omissible = { arity: "optional" | "variadic" | "defaulted" };
type Arguments<Fields, Values extends Record<keyof Fields, unknown>, Optional = Omissible> = {
  readonly [K in keyof Fields as Fields[K] extends Optional ? never : K]: Values[K];
} & { readonly [K in keyof Fields as Fields[K] extends Optional ? K : never]?: Values[K] };
type PropertyArguments<Kinds> = { [K in keyof Kinds]: PlainOf<Kinds[K]> | Attribute };

/** What builds an op: operands, result types (unless inferred), properties, regions and successors, each by name. */
export type BuildArguments<S extends Signature> = Arguments<S["operands"], Each<S["operands"], Value>> &
  Arguments<S["results"], Each<S["results"], Type>, Omissible | { isInferred: true }> &
  Arguments<S["properties"], PropertyArguments<S["properties"]>> &
  Partial<Each<S["regions"], Region>> &
  Arguments<S["successors"], Each<S["successors"], Block>> & {
    /** Discardable attributes; an entry that is named like a property sets that property. */
    readonly attributes?: DictionaryAttr;
    readonly loc?: Location;
  };

/** What is wrong with an op: a message that goes on from its name, or a whole diagnostic. Nothing means valid. */
export type Verdict = string | Diagnostic | undefined;

/** Everything that a declaration says besides the op's parts. */
export interface Behavior<S extends Signature> {
  /** One sentence for the reference. */
  readonly summary?: string;
  readonly traits?: Trait;
  /** Whether all variadic operand groups have one size, so that the op need not store their sizes. */
  readonly equalOperandGroups?: boolean;
  /** Whether the op stores the size of each result group. Otherwise all variadic result groups have one size. */
  readonly sizedResultGroups?: boolean;
  /** The names of the ops that this one may stand directly inside. */
  readonly parents?: readonly string[];
  /** An op without effects, and without `Pure` or `RecursiveEffects`, may do anything. */
  readonly effects?:
    | readonly DeclaredEffect<(keyof S["operands"] | keyof S["results"]) & string>[]
    | ((op: View<S>) => readonly Effect[]);
  /** For an op that is not `Pure`: whether this one can neither trap nor run forever. */
  speculatable?(op: View<S>): boolean;
  /** Makes the op a constant, and gives its value. */
  constant?(op: View<S>): Attribute;
  /** Adds the parts that follow from the others, such as the body of a named op, where a builder was not given them. */
  complete?(parts: BuildArguments<S>, context: Context, loc: Location): BuildArguments<S>;
  /** The types of all results, for those marked `inferred`; or what is wrong. */
  inferResults?(op: Inputs<S>): readonly Type[] | string;

  /** Like `verify`, and before it, for a rule about attributes and types alone. See a dialect's `worksBySignature`. */
  verifySignature?(op: View<S>): Verdict;
  /** Runs once the parts have been checked against their rules, before the ops inside are. */
  verify?(op: View<S>): Verdict;
  /** Runs after the ops inside have been verified. */
  verifyRegions?(op: View<S>): Verdict;
  /** Runs after everything in the nearest symbol table has been verified. */
  verifySymbolUses?(op: View<S>, symbols: SymbolTables): Verdict;

  /** The custom syntax, in the language of MLIR's `assemblyFormat`. */
  readonly format?: string;
  /** What each `custom<Name>` in the format stands for. */
  readonly directives?: Readonly<Record<string, Directive>>;
  /** The op that ends each region. A format adds it where the text leaves it out, and omits it where it is bare. */
  readonly implicitTerminator?: OpInfo;
  /** Reads what follows the op's name, for a syntax that no format describes. */
  parse?(parser: OpParser): Partial<BuildArguments<S>>;
  /** Writes what follows the op's name. */
  print?(op: View<S>, printer: OpPrinter): void;
  /** The dialect whose prefix may be left out directly inside this op. */
  readonly defaultDialect?: string;
  /** What to call the first result, or each result; a result without a name joins the group before it. */
  resultNames?(op: View<S>): string | readonly (string | undefined)[] | undefined;
  /** What to call the arguments of a region's entry block. */
  argumentNames?(op: View<S>, region: Region): readonly (string | undefined)[] | undefined;
}

/** A declaration with its static types forgotten. */
export type Declaration = Partial<Signature<ValueRules, ValueRules, PropertyKinds, RegionRules, SuccessorRules>> &
  Behavior<Signature>;

/** What generic code asks of every op. */
export type Hooks = Pick<
  Declaration,
  | "parents"
  | "verify"
  | "verifyRegions"
  | "verifySymbolUses"
  | "constant"
  | "complete"
  | "resultNames"
  | "defaultDialect"
  | "implicitTerminator"
  | "sizedResultGroups"
>;

/** Copies the hooks into one shape. Declarations have too many for V8 to read them quickly. */
export function hooksOf(declaration: Declaration): Hooks {
  const { parents, verify, verifyRegions, verifySymbolUses, constant, resultNames } = declaration;
  const { defaultDialect, implicitTerminator, sizedResultGroups, complete } = declaration;
  return {
    parents,
    verify,
    verifyRegions,
    verifySymbolUses,
    constant,
    complete,
    resultNames,
    defaultDialect,
    implicitTerminator,
    sizedResultGroups,
  };
}
