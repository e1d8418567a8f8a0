import {
  anyType,
  type Block,
  BranchLike,
  count,
  type DenseElementsAttr,
  type Directive,
  defineOp,
  i1,
  i32ArrayAttr,
  type OpParser,
  type OpPrinter,
  optional,
  requiredWithDefault,
  signlessInteger,
  splitGroups,
  successor,
  Trait,
  type Type,
  type Value,
  type Verdict,
  variadic,
} from "../../../ir/index.ts";
import { caseProperties, parseCases, printTarget, switchModel, verifyCases } from "../../cf/switch-cases.ts";
import { LoopAnnotationAttr } from "../metadata.ts";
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

const Cases: Directive = {
  parse(parser: OpParser, [type]: readonly Type[]): readonly unknown[] {
    let isFirst = true;
    const hasNext = (): boolean => {
      const goesOn = isFirst ? !parser.at("]") : parser.accept(",");
      isFirst = false;
      return goesOn;
    };
    return parser.enclosed("[]", () => parseCases(parser, type, hasNext));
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
      printer.print`  ${BigInt.asIntN(values?.scalarType.width ?? 0, values?.bitsAt(i) ?? 0n)}: `;
      printTarget(printer, blocks[i], group);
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
    ...caseProperties,
    case_operand_segments: requiredWithDefault(i32ArrayAttr, []),
    branch_weights: optional(i32ArrayAttr),
  },
  traits,
  format: `$value \`:\` type($value) \`,\` ${edge("defaultDestination", "defaultOperands")} custom<Cases>(ref(type($value)),
    $case_values, $caseDestinations, $caseOperands, type($caseOperands), $case_operand_segments) attr-dict`,
  directives: { Cases },
  verify: (op) => verifyCases(op, op.value.type) ?? checkWeights(op.branch_weights, op.caseDestinations.length + 1),
});

// As in MLIR, its operands may have any type, but only LLVM's can be translated.
BranchLike.implement(SwitchOp, (op) => ({ ...switchModel(op), carries: llvmType.test }));

export const UnreachableOp = defineOp("llvm.unreachable", {
  summary: "Promises that the program never gets here.",
  traits: Trait.Terminator,
  format: "attr-dict",
});
