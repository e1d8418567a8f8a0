// The views that MLIR leaves to expand-strided-metadata. `--lower-to-llvm` computes their descriptors directly, which
// spares it a pass, and the IR that takes each source apart and puts it together again.
import * as memref from "../../../dialects/memref/index.ts";
import { MemRefType, NO_MATCH, type OpDefinition, type Signature, type Value, type View } from "../../../ir/index.ts";
import {
  collapsed,
  expanded,
  type Index,
  type Layout,
  narrowedTo,
  sliced,
  type ViewArithmetic,
} from "../../analysis/views/layout.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { add, compare, multiply, select } from "../instructions.ts";
import { type LLVMPattern, type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { indexValue } from "./buffers.ts";

/** Computes with LLVM ops. Nothing overflows in a view of elements that exist. */
function withInstructions(rewriter: LLVMRewriter): ViewArithmetic<Value> {
  const value = (index: Index<Value>): Value => indexValue(rewriter, index);
  const times = (a: Index<Value>, b: Index<Value>): Value => multiply(rewriter, value(a), value(b), ["nsw"]);
  return {
    operand: (operand) => rewriter.remapped(operand),
    product: (factors) => factors.reduceRight(times, 1),
    dot: (start, a, b) => a.reduce((sum, each, i) => add(rewriter, value(sum), times(each, b[i]), ["nsw"]), start),
    ifOne: (size, yes, no) => select(rewriter, compare(rewriter, "eq", value(size), value(1)), value(yes), value(no)),
  };
}

function lowerSlice<S extends Signature>(
  root: OpDefinition<S>,
  layoutOf: (math: ViewArithmetic<Value>, op: View<S>, source: Layout<Value>) => Layout<Value>,
): LLVMPattern {
  return llvmPattern(root, (view, _, rewriter) => {
    const [source, result] = [view.op.operand(0), view.op.result(0)];
    if (!source.is(MemRefType) || !result.is(MemRefType)) return NO_MATCH;
    const fields = MemRefDescriptor.unpack(rewriter, rewriter.remapped(source), source.type);
    const [allocatedPtr, alignedPtr, offset, ...rest] = fields;
    const { rank } = source.type;
    const whole = narrowedTo(source.type, { offset, sizes: rest.slice(0, rank), strides: rest.slice(rank) });
    const part = {
      allocatedPtr,
      alignedPtr,
      ...narrowedTo(result.type, layoutOf(withInstructions(rewriter), view, whole)),
    };
    rewriter.replace(view, MemRefDescriptor.from(rewriter, rewriter.converter, result.type, part).value);
  });
}

/** The lowerings of `subview`, `expand_shape` and `collapse_shape`. */
export const slicePatterns: readonly LLVMPattern[] = [
  lowerSlice(memref.SubViewOp, sliced),
  lowerSlice(memref.ExpandShapeOp, expanded),
  lowerSlice(memref.CollapseShapeOp, collapsed),
];
