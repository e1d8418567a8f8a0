import {
  anyType,
  attributeOf,
  type Block,
  BranchLike,
  count,
  DenseElementsAttr,
  type Directive,
  defineOp,
  type IntegerType,
  i1,
  i32ArrayAttr,
  type OpParser,
  type OpPrinter,
  optional,
  requiredWithDefault,
  signlessInteger,
  successor,
  Trait,
  type Type,
  typesOf,
  type Value,
  VectorType,
  type Verdict,
  variadic,
} from "../../../ir/index.ts";
import { LoopAnnotationAttr } from "../metadata.ts";
import { checkGroups, parseGroup, splitGroups, type TypedNames } from "../operand-groups.ts";
import { llvmType } from "../type-rules.ts";

const traits = Trait.Pure | Trait.Terminator;

function edge(block: string, operands: string): string {
  return `$${block} (\`(\` $${operands}^ \`:\` type($${operands}) \`)\`)?`;
}

function checkWeights(weights: readonly number[] | undefined, edges: number): Verdict {
  return weights && weights.length !== edges
    ? `has ${count(edges, "successor")}, but ${count(weights.length, "weight")}`
    : undefined;
}

export const BrOp = defineOp("llvm.br", {
  summary: "Jumps to a block.",
  operands: { destOperands: variadic(llvmType) },
  successors: { dest: successor },
  properties: { loop_annotation: optional(LoopAnnotationAttr) },
  traits,
  format: `${edge("dest", "destOperands")} attr-dict`,
});

BranchLike.implement(BrOp, (br) => ({
  operandsFor: () => br.destOperands,
  setOperandsFor: (_, values) => void (br.destOperands = values),
}));

export const CondBrOp = defineOp("llvm.cond_br", {
  summary: "Jumps to one of two blocks.",
  operands: { condition: i1, trueDestOperands: variadic(llvmType), falseDestOperands: variadic(llvmType) },
  successors: { trueDest: successor, falseDest: successor },
  properties: { branch_weights: optional(i32ArrayAttr), loop_annotation: optional(LoopAnnotationAttr) },
  traits,
  format: `$condition (\`weights\` \`(\` $branch_weights^ \`)\`)? \`,\` ${edge("trueDest", "trueDestOperands")} \`,\`
    ${edge("falseDest", "falseDestOperands")} attr-dict`,
  verifySignature: ({ branch_weights }) => checkWeights(branch_weights, 2),
});

BranchLike.implement(CondBrOp, (br) => ({
  operandsFor: (i) => (i === 0 ? br.trueDestOperands : br.falseDestOperands),
  setOperandsFor: (i, values) => void (br[i === 0 ? "trueDestOperands" : "falseDestOperands"] = values),
}));

/** The `case_values` of a switch on `type`. */
export function caseValuesAttr(type: IntegerType, values: readonly bigint[]): DenseElementsAttr | undefined {
  return values.length > 0 ? DenseElementsAttr.fromBits(VectorType.get([values.length], type), values) : undefined;
}

const Cases: Directive = {
  parse(parser: OpParser, [type]: readonly Type[]): readonly unknown[] {
    if (!signlessInteger.test(type)) return parser.failOp(`needs an integer to switch on, but has ${type}`);
    const values: bigint[] = [];
    const blocks: Block[] = [];
    const operands: TypedNames = { names: [], types: [] };
    const sizes = parser.list("[]", () => {
      values.push(parser.bigInteger());
      parser.expect(":");
      blocks.push(parser.successor());
      return parser.at("(") ? parseGroup(parser, operands) : 0;
    });
    return [caseValuesAttr(type, values), blocks, operands.names, operands.types, sizes];
  },
  print(
    printer: OpPrinter,
    _type: readonly Type[],
    values: DenseElementsAttr | undefined,
    blocks: readonly Block[],
    operands: readonly Value[],
    _types: readonly Type[],
    sizes: readonly number[],
  ): void {
    printer.write("[");
    for (const [i, group] of splitGroups(operands, sizes).entries()) {
      if (i > 0) printer.write(",");
      printer.newline();
      printer.print`  ${BigInt.asIntN(values?.scalarType.width ?? 0, values?.bitsAt(i) ?? 0n)}: ${blocks[i]}`;
      if (group.length > 0) printer.print`(${group} : ${typesOf(group)})`;
    }
    printer.newline();
    printer.write("]");
  },
};

export const SwitchOp = defineOp("llvm.switch", {
  summary: "Jumps to the block whose case equals an integer, or else to a default block.",
  operands: { value: signlessInteger, defaultOperands: variadic(anyType), caseOperands: variadic(anyType) },
  successors: { defaultDestination: successor, caseDestinations: variadic(successor) },
  properties: {
    case_values: optional(attributeOf("dense integers", DenseElementsAttr)),
    case_operand_segments: requiredWithDefault(i32ArrayAttr, []),
    branch_weights: optional(i32ArrayAttr),
  },
  traits,
  format: `$value \`:\` type($value) \`,\` ${edge("defaultDestination", "defaultOperands")} custom<Cases>(ref(type($value)),
    $case_values, $caseDestinations, $caseOperands, type($caseOperands), $case_operand_segments) attr-dict`,
  directives: { Cases },
  verify({ value, case_values, caseDestinations, caseOperands, case_operand_segments, branch_weights }) {
    const cases = caseDestinations.length;
    if ((case_values?.type.elementCount ?? 0) !== cases || case_operand_segments.length !== cases)
      return `needs a value and a group of operands for each of its ${count(cases, "case")}`;
    if (case_values && case_values.type.elementType !== value.type)
      return `switches on ${value.type}, but its cases are ${case_values.type.elementType}`;
    return (
      checkGroups("case_operand_segments", case_operand_segments, caseOperands.length) ??
      checkWeights(branch_weights, cases + 1)
    );
  },
});

BranchLike.implement(SwitchOp, (branch) => {
  let groups = splitGroups<Value>(branch.caseOperands, branch.case_operand_segments);
  return {
    operandsFor: (i) => (i === 0 ? branch.defaultOperands : groups[i - 1]),
    setOperandsFor(i, values) {
      if (i === 0) branch.defaultOperands = values;
      else {
        groups = groups.with(i - 1, [...values]);
        branch.caseOperands = groups.flat();
        branch.case_operand_segments = groups.map((group) => group.length);
      }
    },
  };
});

export const UnreachableOp = defineOp("llvm.unreachable", {
  summary: "Promises that the program never gets here.",
  traits: Trait.Terminator,
  format: "attr-dict",
});
