import {
  anyMemRef,
  boolAttr,
  confined,
  defineOp,
  elementOf,
  i32Attr,
  index,
  type OpParser,
  rankedMemRef,
  reads,
  variadic,
  withImplicitDefault,
  writes,
} from "../../../ir/index.ts";
import { shapesAgree } from "../../shapes.ts";
import { alignmentAttr, checkIndices } from "./rules.ts";

const accessHints = { nontemporal: withImplicitDefault(boolAttr, false), alignment: alignmentAttr };

export const LoadOp = defineOp("memref.load", {
  summary: "Reads one element of a buffer.",
  operands: { memref: rankedMemRef, indices: variadic(index) },
  results: { result: elementOf("memref") },
  properties: accessHints,
  effects: [reads("memref")],
  format: "$memref `[` $indices `]` attr-dict `:` type($memref)",
  verifySignature: checkIndices,
});

export const StoreOp = defineOp("memref.store", {
  summary: "Writes one element of a buffer.",
  operands: { value: elementOf("memref"), memref: rankedMemRef, indices: variadic(index) },
  properties: accessHints,
  effects: [writes("memref")],
  format: "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
  verifySignature: checkIndices,
});

export const CopyOp = defineOp("memref.copy", {
  summary: "Copies every element of a buffer into another of the same shape, whatever their layouts.",
  operands: { source: anyMemRef, target: anyMemRef },
  effects: [reads("source"), writes("target")],
  format: "$source `,` $target attr-dict `:` type($source) `to` type($target)",
  verifySignature({ source: { type: from }, target: { type: to } }) {
    if (from.elementType !== to.elementType) return `cannot copy ${from} to ${to}, because their element types differ`;
    return shapesAgree(from, to) ? undefined : `cannot copy ${from} to ${to}, because their shapes disagree`;
  },
});

export const PrefetchOp = defineOp("memref.prefetch", {
  summary:
    "Asks for an element to be brought into the cache; locality runs from 0 (do not keep it) to 3 (keep it close).",
  operands: { memref: rankedMemRef, indices: variadic(index) },
  properties: {
    isWrite: boolAttr,
    localityHint: confined(i32Attr, "an i32 attribute from 0 to 3", (level) => level >= 0 && level <= 3),
    isDataCache: boolAttr,
  },
  effects: [writes("memref")],
  verifySignature: checkIndices,
  parse(parser) {
    const memref = parser.operand();
    const indices = parser.list("[]", () => parser.value(parser.context.index));
    return {
      indices,
      ...parsePrefetchHints(parser),
      attributes: parser.attrDict(),
      memref: parser.resolve(memref, parser.colonType()),
    };
  },
  print(prefetch, printer) {
    const { op, memref, indices } = prefetch;
    printer.print` ${memref}[${indices}]${formatPrefetchHints(prefetch)}`;
    printer.attrDict(op, ["isWrite", "localityHint", "isDataCache"]);
    printer.print` : ${memref.type}`;
  },
});

/** What a prefetch says about the access to come. */
export interface PrefetchHints {
  readonly isWrite: boolean;
  readonly localityHint: number;
  readonly isDataCache: boolean;
}

/** Reads `, read, locality<3>, data`. */
export function parsePrefetchHints(parser: OpParser): PrefetchHints {
  const choose = (yes: string, no: string): boolean =>
    (parser.acceptOneOf([yes, no]) ?? parser.expected(`'${yes}' or '${no}'`)) === yes;
  parser.expect(",");
  const isWrite = choose("write", "read");
  parser.expect(",", "locality");
  const localityHint = Number(parser.enclosed("<>", () => parser.integerOf(parser.context.i32)));
  parser.expect(",");
  return { isWrite, localityHint, isDataCache: choose("data", "instr") };
}

/** The text that `parsePrefetchHints` reads. */
export function formatPrefetchHints({ isWrite, localityHint, isDataCache }: PrefetchHints): string {
  return `, ${isWrite ? "write" : "read"}, locality<${localityHint}>, ${isDataCache ? "data" : "instr"}`;
}
