// What the ops have in common whose body follows from their name.

import {
  Attribute,
  Builder,
  CompileError,
  type Context,
  type DictionaryAttr,
  errorAt,
  type Location,
  type NoFields,
  type OpDefinition,
  type Operation,
  type OpParser,
  type OpPrinter,
  type PropertyKind,
  type Region,
  type Signature,
  type Type,
  type Value,
  type Verdict,
} from "../../ir/index.ts";
import { type TypeFn, TypeFnAttr } from "./attributes.ts";
import { contradicts } from "./body-check.ts";
import { type InsAndOuts, insAndOuts, structuredBehavior } from "./common.ts";
import { checkOperandCounts, type NamedForm, type NamedParts, parseNamed, printNamed } from "./named-syntax.ts";
import { impliedRegion, type Meaning } from "./scalars.ts";
import { resultTypesFor } from "./structured.ts";
import { verifyStructured } from "./verify.ts";

/** The plain value of a property that a builder was given, by itself or among the attributes. */
export function givenProperty<T>(kind: PropertyKind<T>, given: T | Attribute | undefined): T | undefined {
  return given instanceof Attribute ? kind.decode(given) : given;
}

/** The body for an op whose builder was given none. */
export function defaultBody(name: string, b: Builder, operands: readonly Value[], meaning: Meaning): Region {
  const region = impliedRegion(b, operands, meaning, (message) => {
    throw new CompileError(errorAt(b.loc, `'${name}' ${message}`));
  });
  region.isDefault = true;
  return region;
}

/** What is wrong, if a structured op breaks a rule, or has a body that does not do what its name says. */
export function verifyNamed(op: Operation, meaning: Meaning): Verdict {
  const fault = verifyStructured({ op });
  if (fault || meaning.isOpaque) return fault;
  try {
    const implied = defaultBody(op.name, new Builder(op.context), op.operands, meaning);
    return contradicts(op.regions[0].entry, implied.entry)
      ? "has a body that does not do what its name says; for a body of your own, use 'linalg.generic'"
      : undefined;
  } catch (error) {
    // On element types of which we know no arithmetic, the body is all there is to go by.
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}

/** The builder arguments of an op with any number of inputs and outputs. */
export interface NamedArguments extends Partial<InsAndOuts> {
  readonly result_tensors?: readonly Type[];
  readonly region?: Region;
  readonly cast?: TypeFn | Attribute;
  readonly attributes?: DictionaryAttr;
}

/** Adds the results and the body to the arguments of a named op, unless they are among them. */
export function completeNamed<Parts extends NamedArguments>(
  name: string,
  b: Builder,
  parts: Parts,
  { inputCount, ...meaning }: NamedForm,
): Parts {
  if (parts.region && parts.result_tensors) return parts;
  const { inputs = [], outputs = [] } = parts;
  const fault = checkOperandCounts({ inputs, outputs }, inputCount);
  if (fault) throw new CompileError(errorAt(b.loc, `'${name}' ${fault}`));
  const cast = meaning.takesCast ? givenProperty(TypeFnAttr, parts.attributes?.get("cast") ?? parts.cast) : undefined;
  return {
    ...parts,
    result_tensors: parts.result_tensors ?? resultTypesFor(outputs),
    region: parts.region ?? defaultBody(name, b, [...inputs, ...outputs], { ...meaning, cast }),
  };
}

interface NamedView extends InsAndOuts {
  readonly op: Operation;
  readonly cast?: TypeFn;
}

/** A named op: `inputs`, `outputs` and `Properties`. */
export type NamedDefinition<Properties extends NoFields = NoFields> = OpDefinition<
  Signature<typeof insAndOuts.operands, typeof insAndOuts.results, Properties, typeof insAndOuts.regions>
>;

/** The part of a declaration that named ops share. */
export type NamedDeclaration = typeof insAndOuts &
  Omit<typeof structuredBehavior, "verifyRegions"> & {
    complete<Parts extends NamedArguments>(parts: Parts, context: Context, loc: Location): Parts;
    verify(named: NamedView): Verdict;
    verifyRegions(named: NamedView): Verdict;
    parse(parser: OpParser): NamedParts;
    print(named: NamedView, printer: OpPrinter): void;
  };

/** Declares the operands, body, rules and syntax of a named op. */
export function namedDeclaration(name: string, form: NamedForm): NamedDeclaration {
  return {
    ...insAndOuts,
    ...structuredBehavior,
    complete: (parts, context, loc) => completeNamed(name, new Builder(context, undefined, loc), parts, form),
    verify: (named) => checkOperandCounts(named, form.inputCount),
    verifyRegions: ({ op, cast }) => verifyNamed(op, { ...form, cast }),
    parse: (parser) => parseNamed(parser, form),
    print: (named, printer) => printNamed(named, printer),
  };
}
