import {
  type Directive,
  defineOp,
  elementOf,
  i32ArrayAttr,
  i64ArrayAttr,
  inferred,
  type OpParser,
  sameAs,
  signlessInteger,
  Trait,
  type Type,
} from "../../../ir/index.ts";
import { anyAggregate, llvmType, llvmVector, primitive } from "../type-rules.ts";
import { typeAtPosition } from "../types.ts";

function noSuchMember(container: Type, position: readonly number[]): string {
  return `has the position [${position.join(", ")}], which is not in ${container}`;
}

export const ExtractValueOp = defineOp("llvm.extractvalue", {
  summary: "Gives a member of a struct or array value.",
  operands: { container: anyAggregate },
  results: { res: inferred(llvmType) },
  properties: { position: i64ArrayAttr },
  traits: Trait.Pure,
  format: "$container `` $position attr-dict `:` type($container) ` `",
  inferResults({ container, position }) {
    const member = typeAtPosition(container.type, position);
    return member ? [member] : noSuchMember(container.type, position);
  },
});

/** The type of the inserted value, which is not written. */
const MemberType: Directive = {
  parse: (parser: OpParser, [container]: readonly Type[], position: readonly number[]): readonly Type[][] => [
    [typeAtPosition(container, position) ?? parser.failOp(noSuchMember(container, position))],
  ],
  print: (): void => {},
};

export const InsertValueOp = defineOp("llvm.insertvalue", {
  summary: "Gives a struct or array value with one member replaced.",
  operands: { container: anyAggregate, value: primitive },
  results: { res: sameAs("container", anyAggregate) },
  properties: { position: i64ArrayAttr },
  traits: Trait.Pure,
  format:
    "$value `,` $container `` $position attr-dict `:` type($container) custom<MemberType>(type($value), ref(type($container)), ref($position))",
  directives: { MemberType },
  verifySignature({ container, value, position }) {
    const member = typeAtPosition(container.type, position);
    if (!member) return noSuchMember(container.type, position);
    return member === value.type ? undefined : `cannot put ${value.type} in the place of ${member}`;
  },
});

export const ExtractElementOp = defineOp("llvm.extractelement", {
  summary: "Gives an element of a vector.",
  operands: { vector: llvmVector, position: signlessInteger },
  results: { res: elementOf("vector") },
  traits: Trait.Pure,
  format: "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
});

export const InsertElementOp = defineOp("llvm.insertelement", {
  summary: "Gives a vector with one element replaced.",
  operands: { vector: llvmVector, value: elementOf("vector"), position: signlessInteger },
  results: { res: sameAs("vector", llvmVector) },
  traits: Trait.Pure,
  format: "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)",
});

export const ShuffleVectorOp = defineOp("llvm.shufflevector", {
  summary: "Makes a vector from chosen elements of two others; -1 leaves an element undefined.",
  operands: { v1: llvmVector, v2: sameAs("v1", llvmVector) },
  results: { res: inferred(llvmVector) },
  properties: { mask: i32ArrayAttr },
  traits: Trait.Pure,
  format: "$v1 `,` $v2 $mask attr-dict `:` type($v1) ` `",
  inferResults: ({ v1, mask }) =>
    mask.length > 0 ? [v1.type.with({ shape: [mask.length] })] : "needs at least one entry in its mask",
});
