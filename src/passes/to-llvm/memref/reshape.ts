import * as memref from "../../../dialects/memref/index.ts";
import { DYNAMIC, IndexType, MemRefType, type UnrankedMemRefType, type Value, type ViewOf } from "../../../ir/index.ts";
import { unrealizedCast } from "../../framework/conversion/index.ts";
import { elementAddress } from "../addressing.ts";
import { whileLoop } from "../blocks.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { compare, load, multiply, offsetPointer, resizeInteger, store, subtract } from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { indexValue } from "./buffers.ts";
import { newUnranked } from "./casts.ts";
import { rankedDescriptor } from "./queries.ts";
import { startView } from "./views.ts";

type Reshape = ViewOf<typeof memref.ReshapeOp>;

/** An element of the shape, which may be narrower or wider than an index. */
function loadSize(rewriter: LLVMRewriter, { elementType }: MemRefType, address: Value): Value {
  const size = load(rewriter, rewriter.convertType(elementType), address);
  return resizeInteger(rewriter, size, rewriter.converter.indexType, "unsigned");
}

function reshapeToRanked(
  rewriter: LLVMRewriter,
  reshape: Reshape,
  type: MemRefType,
  source: Value,
  shape: MemRefDescriptor,
): Value {
  const shapeType = reshape.shape.type;
  const readSize = (dim: number): Value => {
    const size = loadSize(
      rewriter,
      shapeType,
      elementAddress(rewriter, shapeType, shape, [indexValue(rewriter, dim)], { inBounds: true }),
    );
    if (!rewriter.converter.options.imitateUpstream || !(shapeType.elementType instanceof IndexType)) return size;
    // MLIR goes by way of a `memref.load`, and leaves its casts behind.
    return unrealizedCast(rewriter, size.type, [unrealizedCast(rewriter, shapeType.elementType, [size])]);
  };
  const view = startView(rewriter, type, reshape.source.type, source);
  view.setOffset(rewriter, 0);
  const { strides } = memref.stridesAndOffset(type);
  let product: Value | undefined;
  for (let dim = type.rank - 1; dim >= 0; dim--) {
    const stride = product && strides[dim] === DYNAMIC ? product : indexValue(rewriter, strides[dim]);
    const size = type.isDynamicDim(dim) ? readSize(dim) : indexValue(rewriter, type.shape[dim]);
    view.setSize(rewriter, dim, size);
    view.setStride(rewriter, dim, stride);
    product = multiply(rewriter, stride, size);
  }
  return view.value;
}

/** The rank is known only at run time, so a loop fills in the sizes and strides, from the innermost dimension out. */
function reshapeToUnranked(
  rewriter: LLVMRewriter,
  reshape: Reshape,
  type: UnrankedMemRefType,
  source: Value,
  shape: MemRefDescriptor,
): Value {
  const { converter } = rewriter;
  const shapeType = reshape.shape.type;
  const rank = shape.size(rewriter, 0);
  const { value, ranked } = newUnranked(rewriter, rank, converter.elementPointerType(type));
  const old = rankedDescriptor(rewriter, reshape.source.type, source);
  const [allocated, aligned, offset] = [old.allocatedPtr(rewriter), old.alignedPtr(rewriter), old.offset(rewriter)];
  ranked.setAllocatedPtr(rewriter, allocated);
  ranked.setAlignedPtr(rewriter, aligned);
  ranked.setOffset(rewriter, offset);

  const { sizes, strides } = ranked.arrays(rewriter, rank);
  const firstSize = shape.bufferPtr(rewriter, converter, shapeType);
  const step = memref.stridesAndOffset(shapeType).strides[0] === 1 ? undefined : shape.stride(rewriter, 0);
  const one = indexValue(rewriter, 1);
  whileLoop(
    rewriter,
    [subtract(rewriter, rank, one), one],
    ([dim]) => compare(rewriter, "sge", dim, indexValue(rewriter, 0)),
    ([dim, stride]) => {
      const position = step ? multiply(rewriter, dim, step) : dim;
      const size = loadSize(
        rewriter,
        shapeType,
        offsetPointer(rewriter, firstSize, rewriter.convertType(shapeType.elementType), [position]),
      );
      store(rewriter, size, offsetPointer(rewriter, sizes, converter.indexType, [dim]));
      store(rewriter, stride, offsetPointer(rewriter, strides, converter.indexType, [dim]));
      const outerStride = multiply(rewriter, stride, size);
      return [subtract(rewriter, dim, one), outerStride];
    },
  );
  return value;
}

/** A row-major descriptor whose sizes are read from the shape operand. */
export const lowerReshape = llvmPattern(memref.ReshapeOp, (reshape, { source, shape }, rewriter) => {
  const { type } = reshape.result;
  const sizes = new MemRefDescriptor(shape, reshape.shape.type);
  rewriter.replace(
    reshape,
    type instanceof MemRefType
      ? reshapeToRanked(rewriter, reshape, type, source, sizes)
      : reshapeToUnranked(rewriter, reshape, type, source, sizes),
  );
});
