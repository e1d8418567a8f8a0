// Ops that make a tensor out of scalars, or out of nothing.
import {
  anyType,
  type Block,
  count,
  defineOp,
  elementOf,
  index,
  type OpParser,
  singleBlock,
  type TensorType,
  Trait,
  typesOf,
  type Verdict,
  type ViewOf,
  variadic,
  where,
} from "../../../ir/index.ts";
import { checkDynamicSizes } from "../../shapes.ts";
import { rankedTensor } from "../types.ts";

export const EmptyOp = defineOp("tensor.empty", {
  summary: "Gives a tensor of some shape whose elements are unspecified.",
  operands: { dynamicSizes: variadic(index) },
  results: { result: rankedTensor },
  traits: Trait.Pure,
  format: "`(` $dynamicSizes `)` attr-dict `:` type($result)",
  verifySignature: ({ dynamicSizes, result }) => checkDynamicSizes(result.type, dynamicSizes.length),
});

export const SplatOp = defineOp("tensor.splat", {
  summary: "Gives a tensor whose elements are all one value.",
  operands: { input: elementOf("aggregate"), dynamicSizes: variadic(index) },
  results: { aggregate: rankedTensor },
  traits: Trait.Pure,
  format: "$input (`[` $dynamicSizes^ `]`)? attr-dict `:` type($aggregate)",
  resultNames: () => "splat",
  verifySignature: ({ dynamicSizes, aggregate }) => checkDynamicSizes(aggregate.type, dynamicSizes.length),
});

const staticTensor = where(rankedTensor, "a tensor with a static shape", (type) => type.hasStaticShape);

function parseStaticTensor(parser: OpParser): TensorType {
  const type = parser.colonType();
  return staticTensor.test(type) ? type : parser.failOp(`needs ${staticTensor.description}, but has ${type}`);
}

export const FromElementsOp = defineOp("tensor.from_elements", {
  summary: "Gives a tensor of its operands, in row-major order.",
  operands: { elements: variadic(anyType) },
  results: { result: staticTensor },
  traits: Trait.Pure,
  resultNames: () => "from_elements",
  verifySignature({ elements, result: { type } }) {
    if (elements.length !== type.elementCount)
      return `needs ${count(type.elementCount, "element")} for ${type}, but has ${elements.length}`;
    const odd = elements.find((element) => element.type !== type.elementType);
    return odd && `needs elements of type ${type.elementType}, but has one of ${odd.type}`;
  },
  parse(parser) {
    const [names, attributes, result] = [parser.operands(), parser.attrDict(), parseStaticTensor(parser)];
    return { elements: parser.resolveAll(names, result.elementType), attributes, result };
  },
  print({ op, elements, result }, printer) {
    printer.print` ${elements}`;
    printer.attrDict(op);
    printer.print` : ${result.type}`;
  },
});

export const YieldOp = defineOp("tensor.yield", {
  summary: "Ends the body of a `tensor.generate` or `tensor.pad` with an element.",
  operands: { value: anyType },
  traits: Trait.Pure | Trait.ReturnLike,
  parents: ["tensor.generate", "tensor.pad"],
  format: "$value attr-dict `:` type($value)",
});

/** The end of the body of a valid generate or pad. */
export function yieldOf(body: Block): ViewOf<typeof YieldOp> {
  const terminator = YieldOp.match(body.last);
  if (!terminator) throw new TypeError("the body does not end in 'tensor.yield'");
  return terminator;
}

/** What is wrong, if `body` does not take the indices of an element of `type` and yield that element. */
export function checkElementBody(body: Block, type: TensorType): Verdict {
  const types = typesOf(body.arguments);
  if (types.length !== type.rank || !types.every(index.test))
    return `needs a body that takes ${count(type.rank, "index", "indices")}, but it takes (${types.join(", ")})`;
  const element = YieldOp.match(body.last)?.value;
  if (!element) return "needs a body that ends in 'tensor.yield'";
  return element.type === type.elementType ? undefined : `yields ${element.type} for an element of ${type}`;
}

export const GenerateOp = defineOp("tensor.generate", {
  summary: "Gives a tensor whose elements are a function of their indices.",
  operands: { dynamicExtents: variadic(index) },
  results: { result: rankedTensor },
  regions: { body: singleBlock },
  traits: Trait.RecursiveEffects,
  format: "$dynamicExtents $body attr-dict `:` type($result)",
  resultNames: () => "generated",
  verify: ({ dynamicExtents, result }) => checkDynamicSizes(result.type, dynamicExtents.length),
  verifyRegions: ({ body, result }) => checkElementBody(body.entry, result.type),
});
