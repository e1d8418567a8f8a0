import { defineOp, i1, sameAs, signlessInteger } from "../../../ir/index.ts";
import { AliasScopeAttr } from "../metadata.ts";
import { bundleOperands, bundleProperties, checkBundles, parseBundles, printBundles } from "../operand-groups.ts";
import { llvmType } from "../type-rules.ts";
import { pureIntrinsic } from "./math.ts";

export const AssumeOp = defineOp("llvm.intr.assume", {
  summary: "Promises that a condition holds, and whatever its operand bundles say.",
  operands: { cond: i1, ...bundleOperands },
  properties: bundleProperties,
  parse(parser) {
    const cond = parser.operand();
    const bundles = parseBundles(parser);
    return { cond: parser.resolve(cond, parser.colonType()), ...bundles, attributes: parser.attrDict() };
  },
  print(assume, printer) {
    printer.print` ${assume.cond}`;
    printBundles(printer, assume);
    printer.write(" : i1");
    printer.attrDict(assume.op, Object.keys(bundleProperties));
  },
  verify: checkBundles,
});

export const ExpectOp = pureIntrinsic("expect", "an integer, and says what it most likely is", {
  operands: { val: signlessInteger, expected: sameAs("val") },
  res: sameAs("val"),
  properties: {},
  format: "$val `,` $expected attr-dict `:` type($val)",
});

export const IsConstantOp = pureIntrinsic("is.constant", "whether the optimiser knows a value", {
  operands: { val: llvmType },
  res: i1,
  properties: {},
});

export const NoAliasScopeDeclOp = defineOp("llvm.intr.experimental.noalias.scope.decl", {
  summary: "Marks where an alias scope starts.",
  properties: { scope: AliasScopeAttr },
  format: "$scope attr-dict",
});

export const Trap = defineOp("llvm.intr.trap", { summary: "Stops the program.", format: "attr-dict" });
export const DebugTrap = defineOp("llvm.intr.debugtrap", { summary: "Breaks into the debugger.", format: "attr-dict" });
