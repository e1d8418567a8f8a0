// The ops that give the value of a map.
import {
  AffineMapAttr,
  affineMapAttr,
  defineOp,
  index,
  type Operation,
  type OpParser,
  type OpPrinter,
  variadic,
} from "../../ir/index.ts";
import {
  type AppliedMap,
  checkOperandCount,
  dividesSafely,
  parseInputs,
  parseInputsOf,
  parseMapAttribute,
  printInputs,
} from "./applied-map.ts";
import { affineScopeOf, isOnlyValidDim } from "./validity.ts";

function printMapOp(printer: OpPrinter, op: Operation, applied: AppliedMap): void {
  printer.print` ${AffineMapAttr.get(op.context, applied.map)}`;
  printInputs(printer, applied);
  printer.attrDict(op, ["map"]);
}

export const AffineApplyOp = defineOp("affine.apply", {
  summary: "Evaluates an affine map that has one result.",
  operands: { mapOperands: variadic(index) },
  results: { result: index },
  properties: { map: affineMapAttr },
  effects: [],
  speculatable: ({ map, mapOperands }) => dividesSafely({ map, operands: mapOperands }),
  verify({ op, map, mapOperands }) {
    if (map.results.length !== 1) return `needs a map with one result, but its map has ${map.results.length}`;
    // Outside affine loops any value will do, so only a symbol that follows an affine loop's counter is refused.
    const scope = affineScopeOf(op);
    const i = mapOperands.slice(map.dimCount).findIndex((value) => isOnlyValidDim(value, scope));
    return (
      checkOperandCount({ map, operands: mapOperands }) ??
      (i < 0 ? undefined : `has a symbol #${i} that changes with an affine loop; make it a dimension`)
    );
  },
  parse(parser) {
    const map = parseMapAttribute(parser);
    return { map, mapOperands: parseInputsOf(parser, map), attributes: parser.attrDict() };
  },
  print: ({ op, map, mapOperands }, printer) => printMapOp(printer, op, { map, operands: mapOperands }),
});

const extremumParts = {
  operands: { operands: variadic(index) },
  results: { result: index },
  properties: { map: affineMapAttr },
  effects: [],
  speculatable: dividesSafely,
  verify: (applied: AppliedMap) =>
    checkOperandCount(applied) ?? (applied.map.results.length > 0 ? undefined : "needs a map with at least one result"),
  parse(parser: OpParser) {
    const map = parseMapAttribute(parser);
    const { dims, symbols } = parseInputs(parser);
    return { map, operands: [...dims, ...symbols], attributes: parser.attrDict() };
  },
  print: (view: AppliedMap & { op: Operation }, printer: OpPrinter) => printMapOp(printer, view.op, view),
};

export const AffineMinOp = defineOp("affine.min", {
  summary: "Gives the smallest result of an affine map.",
  ...extremumParts,
});

export const AffineMaxOp = defineOp("affine.max", {
  summary: "Gives the largest result of an affine map.",
  ...extremumParts,
});

/** `affine.min` or `affine.max`. */
export type Extremum = typeof AffineMinOp;
