import {
  anyInteger,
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
  stringAttr,
  successor,
  Trait,
  type Type,
  type Value,
  variadic,
  writes,
} from "../../ir/index.ts";
import {
  caseProperties,
  casesOf,
  parseCases,
  parseTarget,
  printTarget,
  switchModel,
  verifyCases,
} from "./switch-cases.ts";

export const AssertOp = defineOp("cf.assert", {
  summary: "Stops the program with a message unless a condition holds.",
  operands: { arg: i1 },
  properties: { msg: stringAttr },
  effects: [writes()],
  format: "$arg `,` $msg attr-dict",
});

export const BranchOp = defineOp("cf.br", {
  summary: "Jumps to a block.",
  operands: { destOperands: variadic(anyType) },
  successors: { dest: successor },
  traits: Trait.Pure | Trait.Terminator,
  format: "$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict",
});

BranchLike.implement(BranchOp, (branch) => ({
  operandsFor: () => branch.destOperands,
  setOperandsFor: (_, values) => branch.op.setOperands(values),
}));

export const CondBranchOp = defineOp("cf.cond_br", {
  summary: "Jumps to one of two blocks.",
  operands: { condition: i1, trueDestOperands: variadic(anyType), falseDestOperands: variadic(anyType) },
  properties: { branch_weights: optional(i32ArrayAttr) },
  successors: { trueDest: successor, falseDest: successor },
  traits: Trait.Pure | Trait.Terminator,
  format:
    "$condition (`weights` `(` $branch_weights^ `)`)? `,` " +
    "$trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,` " +
    "$falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict",
  verifySignature({ branch_weights: weights }) {
    if (!weights?.length) return undefined;
    if (weights.length !== 2) return `has 2 successors, but ${count(weights.length, "weight")}`;
    return weights.every((weight) => weight === 0) ? "cannot have only zero weights" : undefined;
  },
});

BranchLike.implement(CondBranchOp, (branch) => ({
  operandsFor: (index) => (index === 0 ? branch.trueDestOperands : branch.falseDestOperands),
  setOperandsFor(index, values) {
    branch[index === 0 ? "trueDestOperands" : "falseDestOperands"] = values;
  },
}));

/** `default: ^bb1(%a : i32)`, on a new line. */
const DefaultCase: Directive = {
  parse(parser: OpParser): readonly unknown[] {
    parser.expect("default", ":");
    const { block, names, types } = parseTarget(parser);
    return [[block], names, types];
  },
  print(printer: OpPrinter, [block]: readonly Block[], operands: readonly Value[]): void {
    printer.write("  default: ");
    printTarget(printer, block, operands);
  },
};

/** `, 42: ^bb2`, a line for each. */
const OtherCases: Directive = {
  parse: (parser: OpParser, [type]: readonly Type[]): readonly unknown[] =>
    parseCases(parser, type, () => parser.accept(",")),
  print(
    printer: OpPrinter,
    _flag: unknown,
    case_values: DenseElementsAttr | undefined,
    caseDestinations: readonly Block[],
    caseOperands: readonly Value[],
    _types: unknown,
    case_operand_segments: readonly number[],
  ): void {
    const cases = casesOf({ case_values, caseDestinations, caseOperands, case_operand_segments, defaultOperands: [] });
    for (const { value, block, operands } of cases) {
      printer.write(",");
      printer.newline();
      printer.write(`  ${value}: `);
      printTarget(printer, block, operands);
    }
    if (cases.length > 0) printer.newline();
  },
};

export const SwitchOp = defineOp("cf.switch", {
  summary: "Jumps to the block whose case equals an integer, or to the default.",
  operands: { flag: anyInteger, defaultOperands: variadic(anyType), caseOperands: variadic(anyType) },
  properties: caseProperties,
  successors: { defaultDestination: successor, caseDestinations: variadic(successor) },
  traits: Trait.Pure | Trait.Terminator,
  format:
    "$flag `:` type($flag) `,` `[` `\\n` custom<DefaultCase>($defaultDestination, $defaultOperands, type($defaultOperands)) `` " +
    "custom<OtherCases>(ref(type($flag)), $case_values, $caseDestinations, $caseOperands, type($caseOperands), $case_operand_segments) `]` attr-dict",
  directives: { DefaultCase, OtherCases },
  verify: (op) => verifyCases(op, op.flag.type),
});

BranchLike.implement(SwitchOp, switchModel);
