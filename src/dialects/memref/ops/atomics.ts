import {
  anyFloat,
  anyType,
  defineOp,
  either,
  elementOf,
  FloatType,
  index,
  isEffectFree,
  type Operation,
  opError,
  rankedMemRef,
  reads,
  sameAs,
  signlessInteger,
  someBlocks,
  Trait,
  variadic,
  where,
  writes,
} from "../../../ir/index.ts";
import * as arith from "../../arith/index.ts";
import { checkIndices } from "./rules.ts";

const atomicElement = either(signlessInteger, anyFloat);
const atomicMemRef = where(rankedMemRef, "a memref of signless integers or floats", (type) =>
  atomicElement.test(type.elementType),
);

export const AtomicRMWOp = defineOp("memref.atomic_rmw", {
  summary: "Combines an element with a value in one indivisible step, and gives what the element was before.",
  operands: { value: elementOf("memref"), memref: atomicMemRef, indices: variadic(index) },
  results: { result: sameAs("value") },
  properties: { kind: arith.atomicRMWKindAttr },
  effects: [reads("memref"), writes("memref")],
  format:
    "$kind $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
  verify(atomic) {
    const { kind, value } = atomic;
    const isForFloats = arith.isFloatKind(kind);
    if (kind === "assign" || isForFloats === value.is(FloatType)) return checkIndices(atomic);
    return `needs ${isForFloats ? "a float" : "an integer"} for '${kind}', but has ${value.type}`;
  },
});

export const AtomicYieldOp = defineOp("memref.atomic_yield", {
  summary: "Ends the body of a generic atomic update with the element's new value.",
  operands: { result: anyType },
  traits: Trait.Pure | Trait.ReturnLike,
  parents: ["memref.generic_atomic_rmw"],
  format: "$result attr-dict `:` type($result)",
  verify({ op, result }) {
    const wanted = op.parentOp?.results[0].type;
    return result.type === wanted ? undefined : `gives ${result.type}, but the element is ${wanted}`;
  },
});

export const GenericAtomicRMWOp = defineOp("memref.generic_atomic_rmw", {
  summary: "Replaces an element with what its body computes from it, in one indivisible step, and gives the old value.",
  operands: { memref: atomicMemRef, indices: variadic(index) },
  results: { result: elementOf("memref") },
  regions: { atomic_body: someBlocks },
  effects: [reads("memref"), writes("memref")],
  implicitTerminator: AtomicYieldOp,
  verify(atomic) {
    const [current, ...others] = atomic.atomic_body.entry.arguments;
    if (current?.type === atomic.result.type && others.length === 0) return checkIndices(atomic);
    return `needs its body to take one argument, the current ${atomic.result.type}`;
  },
  verifyRegions({ atomic_body }) {
    let culprit: Operation | undefined;
    atomic_body.walkPostOrder((op) => {
      if (!culprit && !isEffectFree(op)) culprit = op;
    });
    return (
      culprit && opError(culprit, "may have effects, so it cannot be in an atomic update, which may run many times")
    );
  },
  parse(parser) {
    const memref = parser.operand();
    const indices = parser.list("[]", () => parser.value(parser.context.index));
    return {
      memref: parser.resolve(memref, parser.colonType()),
      indices,
      atomic_body: parser.region(),
      attributes: parser.attrDict(),
    };
  },
  print({ op, memref, indices, atomic_body }, printer) {
    printer.print` ${memref}[${indices}] : ${memref.type} `;
    printer.region(atomic_body);
    printer.attrDict(op);
  },
});
